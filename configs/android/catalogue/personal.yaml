# The user's own data.
capabilities:
  - id: contacts.read
    summary: reads contacts
    weight: 6
    groups: [private]
    behaviour: Privacy Stealing
    permissions:
      - android.permission.READ_CONTACTS
    fields:
      - Landroid/provider/ContactsContract$Contacts;->CONTENT_URI
      - Landroid/provider/ContactsContract$Contacts;->CONTENT_FILTER_URI
      - Landroid/provider/ContactsContract$Contacts;->CONTENT_LOOKUP_URI
      - Landroid/provider/ContactsContract$Contacts;->CONTENT_VCARD_URI
      - Landroid/provider/ContactsContract$CommonDataKinds$Phone;->CONTENT_URI
      - Landroid/provider/ContactsContract$CommonDataKinds$Phone;->CONTENT_FILTER_URI
      - Landroid/provider/ContactsContract$CommonDataKinds$Email;->CONTENT_URI
      - Landroid/provider/ContactsContract$CommonDataKinds$Email;->CONTENT_FILTER_URI
      - Landroid/provider/ContactsContract$CommonDataKinds$StructuredPostal;->CONTENT_URI
      - Landroid/provider/ContactsContract$Data;->CONTENT_URI
      - Landroid/provider/ContactsContract$RawContacts;->CONTENT_URI
      - Landroid/provider/ContactsContract$PhoneLookup;->CONTENT_FILTER_URI
      - Landroid/provider/ContactsContract$Profile;->CONTENT_URI
      - Landroid/provider/Contacts$People;->CONTENT_URI
      - Landroid/provider/Contacts$Phones;->CONTENT_URI
      - Landroid/provider/ContactsContract;->AUTHORITY_URI
      - Landroid/provider/ContactsContract$RawContactsEntity;->CONTENT_URI
      - Landroid/provider/ContactsContract$CommonDataKinds$Contactables;->CONTENT_URI
    uris:
      - content://com.android.contacts
      - content://contacts
      - content://icc/adn

  - id: calendar.read
    summary: reads the calendar
    weight: 5
    groups: [private]
    behaviour: Privacy Stealing
    permissions:
      - android.permission.READ_CALENDAR
    methods:
      - Landroid/provider/CalendarContract$Instances;->query
    fields:
      - Landroid/provider/CalendarContract$Events;->CONTENT_URI
      - Landroid/provider/CalendarContract$Calendars;->CONTENT_URI
      - Landroid/provider/CalendarContract$Instances;->CONTENT_URI
      - Landroid/provider/CalendarContract$Attendees;->CONTENT_URI
      - Landroid/provider/CalendarContract;->CONTENT_URI
      - Landroid/provider/CalendarContract$Reminders;->CONTENT_URI
    uris:
      - content://com.android.calendar
      - content://calendar

  - id: accounts.read
    summary: reads the accounts on the device
    weight: 5
    groups: [private]
    behaviour: Privacy Stealing
    permissions:
      - android.permission.GET_ACCOUNTS
    methods:
      - Landroid/accounts/AccountManager;->getAccounts
      - Landroid/accounts/AccountManager;->getAccountsByType
      - Landroid/accounts/AccountManager;->getAccountsByTypeAndFeatures
      - Landroid/accounts/AccountManager;->getAuthToken
      - Landroid/accounts/AccountManager;->blockingGetAuthToken
      - Landroid/accounts/AccountManager;->peekAuthToken
      - Landroid/accounts/AccountManager;->getPassword

  - id: browser.read
    summary: reads browser history
    weight: 6
    groups: [private]
    behaviour: Privacy Stealing
    permissions:
      - com.android.browser.permission.READ_HISTORY_BOOKMARKS
    fields:
      - Landroid/provider/Browser;->BOOKMARKS_URI
      - Landroid/provider/Browser;->SEARCHES_URI
    uris:
      - content://browser/
      - content://com.android.chrome.browser

  - id: cookies.read
    summary: reads a web view's cookies
    weight: 3
    behaviour: Privacy Stealing
    methods:
      - Landroid/webkit/CookieManager;->getCookie

  - id: clipboard.read
    summary: reads the clipboard
    weight: 4
    groups: [private]
    behaviour: Privacy Stealing
    methods:
      - Landroid/content/ClipboardManager;->getPrimaryClip
      - Landroid/content/ClipboardManager;->getText
      - Landroid/text/ClipboardManager;->getText

  - id: clipboard.write
    summary: changes the clipboard
    weight: 1
    methods:
      - Landroid/content/ClipboardManager;->setPrimaryClip
      - Landroid/content/ClipboardManager;->setText
      - Landroid/text/ClipboardManager;->setText

  - id: clipboard.watch
    summary: watches the clipboard
    weight: 5
    behaviour: Privacy Stealing
    methods:
      - Landroid/content/ClipboardManager;->addPrimaryClipChangedListener

  # No API shows this: the data-flow analysis finds it from the input type of a field.
  - id: password.field
    summary: reads a password field
    weight: 3
    behaviour: Bank Stealing

  - id: media.read
    summary: reads photos, videos or audio files
    weight: 2
    groups: [private]
    behaviour: Privacy Stealing
    permissions:
      - android.permission.READ_EXTERNAL_STORAGE
      - android.permission.READ_MEDIA_IMAGES
      - android.permission.READ_MEDIA_VIDEO
      - android.permission.READ_MEDIA_AUDIO
    fields:
      - Landroid/provider/MediaStore$Images$Media;->EXTERNAL_CONTENT_URI
      - Landroid/provider/MediaStore$Video$Media;->EXTERNAL_CONTENT_URI
      - Landroid/provider/MediaStore$Audio$Media;->EXTERNAL_CONTENT_URI
      - Landroid/provider/MediaStore$Downloads;->EXTERNAL_CONTENT_URI
    uris:
      - content://media/external
    methods:
      - Landroid/provider/MediaStore$Files;->getContentUri
      - Landroid/provider/MediaStore$Images$Media;->getContentUri

  - id: apps.private_data
    summary: names a messenger's or browser's private files
    weight: 8
    behaviour: Privacy Stealing
    patterns:
      - '(?i)(/data/data/(com\.whatsapp|org\.telegram|com\.facebook|com\.tencent\.mm|com\.viber|com\.skype|jp\.naver\.line|com\.android\.(chrome|providers))|WhatsApp/Databases|msgstore\.db)'

  # Followed only in apps that can tell which other app is in front, or that ask for a secret.
  - id: text.field
    summary: reads a text field
    weight: 0

  - id: clipboard.text
    summary: makes text for the clipboard
    weight: 0
    methods:
      - Landroid/content/ClipData;->newPlainText

  # No API shows this: the data-flow analysis finds it.
  - id: text.show
    summary: shows or speaks text
    weight: 0

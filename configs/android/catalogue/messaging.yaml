# SMS, calls and notifications.
capabilities:
  - id: sms.read
    summary: reads SMS
    weight: 8
    groups: [private, remote]
    behaviour: SMS/CALL
    permissions:
      - android.permission.READ_SMS
      - android.permission.RECEIVE_SMS
      - android.permission.RECEIVE_MMS
    methods:
      - Landroid/telephony/SmsMessage;->getMessageBody
      - Landroid/telephony/SmsMessage;->getDisplayMessageBody
      - Landroid/telephony/SmsMessage;->getOriginatingAddress
      - Landroid/telephony/SmsMessage;->getDisplayOriginatingAddress
      - Landroid/telephony/SmsMessage;->getUserData
      - Landroid/telephony/SmsMessage;->getPdu
      - Landroid/telephony/SmsMessage;->getEmailBody
      - Landroid/telephony/gsm/SmsMessage;->getMessageBody
      - Landroid/telephony/gsm/SmsMessage;->getDisplayMessageBody
      - Landroid/telephony/gsm/SmsMessage;->getOriginatingAddress
      - Landroid/telephony/gsm/SmsMessage;->getDisplayOriginatingAddress
      - Landroid/telephony/gsm/SmsMessage;->getUserData
    fields:
      - Landroid/provider/Telephony$Sms;->CONTENT_URI
      - Landroid/provider/Telephony$Sms$Inbox;->CONTENT_URI
      - Landroid/provider/Telephony$Sms$Sent;->CONTENT_URI
      - Landroid/provider/Telephony$Sms$Conversations;->CONTENT_URI
      - Landroid/provider/Telephony$Mms;->CONTENT_URI
      - Landroid/provider/Telephony$Mms$Inbox;->CONTENT_URI
      - Landroid/provider/Telephony$MmsSms;->CONTENT_URI
      - Landroid/provider/Telephony$MmsSms;->CONTENT_CONVERSATIONS_URI
      - Landroid/provider/Telephony$Sms$Outbox;->CONTENT_URI
      - Landroid/provider/Telephony$Sms$Draft;->CONTENT_URI
      - Landroid/provider/Telephony$Threads;->CONTENT_URI
    uris:
      - content://sms
      - content://mms

  - id: sms.parse
    summary: unpacks incoming SMS
    weight: 5
    behaviour: SMS/CALL
    permissions:
      - android.permission.RECEIVE_SMS
    methods:
      - Landroid/telephony/SmsMessage;->createFromPdu
      - Landroid/telephony/gsm/SmsMessage;->createFromPdu
      - Landroid/provider/Telephony$Sms$Intents;->getMessagesFromIntent

  - id: sms.send
    summary: sends SMS
    weight: 8
    groups: [outside]
    behaviour: SMS/CALL
    permissions:
      - android.permission.SEND_SMS
    methods:
      - Landroid/telephony/SmsManager;->sendTextMessage
      - Landroid/telephony/SmsManager;->sendMultipartTextMessage
      - Landroid/telephony/SmsManager;->sendDataMessage
      - Landroid/telephony/SmsManager;->sendMultimediaMessage
      - Landroid/telephony/SmsManager;->sendTextMessageWithoutPersisting
      - Landroid/telephony/gsm/SmsManager;->sendTextMessage
      - Landroid/telephony/gsm/SmsManager;->sendMultipartTextMessage
      - Landroid/telephony/gsm/SmsManager;->sendDataMessage

  - id: sms.default_app
    summary: asks to be the default SMS app
    weight: 6
    behaviour: SMS/CALL
    strings:
      - android.provider.Telephony.ACTION_CHANGE_DEFAULT
      - android.app.role.SMS

  - id: sms.retriever
    summary: receives its own one-time codes through Google Play services
    weight: 1
    strings:
      - com.google.android.gms.auth.api.phone.SMS_RETRIEVED

  - id: broadcast.abort
    summary: stops a broadcast from reaching other apps
    weight: 6
    behaviour: Tricky Behavior
    methods:
      - Landroid/content/BroadcastReceiver;->abortBroadcast
      - Landroid/content/BroadcastReceiver$PendingResult;->abortBroadcast

  - id: phone.call
    summary: places calls
    weight: 6
    behaviour: SMS/CALL
    permissions:
      - android.permission.CALL_PHONE
    methods:
      - Landroid/telecom/TelecomManager;->placeCall
      - Landroid/telecom/TelecomManager;->handleMmi
      - Landroid/telephony/TelephonyManager;->sendUssdRequest
    strings:
      - android.intent.action.CALL
      - android.intent.action.CALL_PRIVILEGED

  - id: phone.control
    summary: answers, ends or redirects calls
    weight: 6
    behaviour: SMS/CALL
    permissions:
      - android.permission.ANSWER_PHONE_CALLS
      - android.permission.CALL_PHONE
    methods:
      - Landroid/telecom/TelecomManager;->endCall
      - Landroid/telecom/TelecomManager;->acceptRingingCall
      - Landroid/telecom/TelecomManager;->silenceRinger
      - Landroid/telecom/Call;->answer
      - Landroid/telecom/Call;->reject
      - Landroid/telecom/Call;->disconnect
      - Landroid/telecom/CallScreeningService;->respondToCall
      - Landroid/telecom/CallRedirectionService;->redirectCall
      - Landroid/telecom/CallRedirectionService;->cancelCall
      - Lcom/android/internal/telephony/ITelephony;->endCall
      - Lcom/android/internal/telephony/ITelephony;->answerRingingCall

  - id: phone.forwarding
    summary: holds a code that forwards calls
    weight: 9
    behaviour: SMS/CALL
    patterns:
      - '^(tel:)?\*\*?(21|61|62|67|002|004)\*'

  - id: phone.watch
    summary: watches calls
    weight: 3
    behaviour: SMS/CALL
    permissions:
      - android.permission.READ_PHONE_STATE
      - android.permission.PROCESS_OUTGOING_CALLS
    methods:
      - Landroid/telephony/TelephonyManager;->listen
      - Landroid/telephony/TelephonyManager;->registerTelephonyCallback
      - Landroid/telephony/TelephonyManager;->getCallState
    strings:
      - incoming_number
      - android.intent.action.NEW_OUTGOING_CALL

  - id: calllog.read
    summary: reads the call log
    weight: 7
    groups: [private]
    behaviour: Privacy Stealing
    permissions:
      - android.permission.READ_CALL_LOG
    methods:
      - Landroid/provider/CallLog$Calls;->getLastOutgoingCall
    fields:
      - Landroid/provider/CallLog;->CONTENT_URI
      - Landroid/provider/CallLog$Calls;->CONTENT_URI
      - Landroid/provider/CallLog$Calls;->CONTENT_FILTER_URI
      - Landroid/provider/CallLog$Calls;->CONTENT_URI_WITH_VOICEMAIL
    uris:
      - content://call_log

  - id: notification.read
    summary: reads other apps' notifications
    weight: 7
    groups: [private]
    behaviour: Privacy Stealing
    permissions:
      - android.permission.BIND_NOTIFICATION_LISTENER_SERVICE
    methods:
      - Landroid/service/notification/StatusBarNotification;->getNotification
      - Landroid/service/notification/NotificationListenerService;->getActiveNotifications
      - Landroid/service/notification/NotificationListenerService;->getSnoozedNotifications

  - id: notification.dismiss
    summary: dismisses other apps' notifications
    weight: 6
    behaviour: Tricky Behavior
    permissions:
      - android.permission.BIND_NOTIFICATION_LISTENER_SERVICE
    methods:
      - Landroid/service/notification/NotificationListenerService;->cancelNotification
      - Landroid/service/notification/NotificationListenerService;->cancelNotifications
      - Landroid/service/notification/NotificationListenerService;->cancelAllNotifications
      - Landroid/service/notification/NotificationListenerService;->snoozeNotification

  - id: broadcast.result
    summary: changes the result of a broadcast
    weight: 0
    methods:
      - Landroid/content/BroadcastReceiver;->setResultData

  - id: notification.reply
    summary: answers notifications
    weight: 5
    behaviour: Tricky Behavior
    methods:
      - Landroid/app/RemoteInput;->addResultsToIntent

  - id: text.alert
    summary: names a warning about money or security
    weight: 0
    patterns:
      - '(?i)^(security alert|debited|withdrawn|subscription|charged)$'

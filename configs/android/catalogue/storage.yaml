# Files, content providers and ciphers.
capabilities:
  - id: file.write
    summary: writes files
    weight: 0
    groups: [plumbing]
    methods:
      - Ljava/io/FileOutputStream;-><init>
      - Ljava/io/FileOutputStream;->write
      - Ljava/io/FileWriter;-><init>
      - Ljava/io/RandomAccessFile;->write
      - Ljava/io/RandomAccessFile;->writeBytes
      - Ljava/io/RandomAccessFile;->writeUTF
      - Ljava/nio/file/Files;->write
      - Ljava/nio/file/Files;->newOutputStream
      - Ljava/nio/file/Files;->newBufferedWriter
      - Landroid/content/Context;->openFileOutput

  - id: file.list
    summary: lists folders
    weight: 0
    methods:
      - Ljava/io/File;->list
      - Ljava/io/File;->listFiles
      - Ljava/nio/file/Files;->walk
      - Ljava/nio/file/Files;->walkFileTree
      - Ljava/nio/file/Files;->list
      - Ljava/nio/file/Files;->newDirectoryStream

  - id: file.delete
    summary: deletes files
    weight: 0
    methods:
      - Ljava/io/File;->delete
      - Ljava/nio/file/Files;->delete
      - Ljava/nio/file/Files;->deleteIfExists
      - Ljava/io/File;->deleteOnExit

  - id: storage.shared
    summary: uses shared storage
    weight: 1
    permissions:
      - android.permission.READ_EXTERNAL_STORAGE
      - android.permission.WRITE_EXTERNAL_STORAGE
      - android.permission.MANAGE_EXTERNAL_STORAGE
    methods:
      - Landroid/os/Environment;->getExternalStorageDirectory
      - Landroid/os/Environment;->getExternalStoragePublicDirectory
    uris:
      - /sdcard
      - /storage/emulated/0
      - /mnt/sdcard
      - /storage/self/primary

  - id: asset.read
    summary: reads its own assets
    weight: 0
    methods:
      - Landroid/content/res/AssetManager;->open
      - Landroid/content/res/AssetManager;->openFd
      - Landroid/content/res/Resources;->openRawResource

  - id: content.delete
    summary: deletes from a content provider
    weight: 1
    methods:
      - Landroid/content/ContentResolver;->delete

  - id: crypto.cipher
    summary: encrypts or decrypts
    weight: 1
    methods:
      - Ljavax/crypto/Cipher;->doFinal
      - Ljavax/crypto/CipherOutputStream;-><init>
      - Ljavax/crypto/CipherInputStream;-><init>
      - Ljavax/crypto/Cipher;->update

  - id: crypto.algorithm
    summary: chooses a cipher
    weight: 0
    methods:
      - Ljavax/crypto/Cipher;->getInstance

  - id: archive.write
    summary: compresses data
    weight: 0
    methods:
      - Ljava/util/zip/ZipOutputStream;-><init>
      - Ljava/util/zip/GZIPOutputStream;-><init>
      - Ljava/util/zip/DeflaterOutputStream;-><init>

  - id: file.replace
    summary: renames or overwrites files
    weight: 0
    methods:
      - Ljava/io/File;->renameTo
      - Ljava/nio/file/Files;->move

  - id: crypto.digest
    summary: hashes data
    weight: 0
    methods:
      - Ljava/security/MessageDigest;->digest

  # The data-flow analysis finds what names the file.
  - id: file.read
    summary: reads files
    weight: 0

  - id: storage.erase
    summary: holds a command that erases shared storage
    weight: 8
    behaviour: Ransom
    patterns:
      - '\brm -(rf?|fr) (/sdcard|/storage/emulated/0|/mnt/sdcard)(/(\*|DCIM|Pictures|Documents|Download)?/?\*?)?( |;|$)'

  - id: data.decode
    summary: decodes Base64
    weight: 0
    methods:
      - Landroid/util/Base64;->decode
      - Ljava/util/Base64$Decoder;->decode

  - id: content.insert
    summary: adds to a content provider
    weight: 0
    methods:
      - Landroid/content/ContentResolver;->insert

  - id: file.watch
    summary: watches a folder
    weight: 0
    methods:
      - Landroid/os/FileObserver;-><init>

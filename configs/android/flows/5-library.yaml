# How data moves through the platform's classes. The first model that names a method is the one used.
models:
  # These tell something about data without holding it.
  - methods:
      - Ljava/lang/Object;->hashCode
      - Ljava/lang/Comparable;->compareTo
      - Ljava/lang/String;->compareToIgnoreCase
      - Ljava/lang/String;->indexOf
      - Ljava/util/List;->indexOf
    moves: ["this ?> result", "args ?> result"]
  - methods:
      - Ljava/lang/Object;->getClass
      - Ljava/lang/CharSequence;->length
      - Ljava/lang/CharSequence;->isEmpty
      - Ljava/lang/String;->lastIndexOf
      - Ljava/util/Collection;->size
      - Ljava/util/Collection;->isEmpty
      - Ljava/util/Map;->size
      - Ljava/util/Map;->isEmpty
      - Ljava/util/Iterator;->hasNext
      - Ljava/util/Scanner;->hasNext*
      - Ljava/io/File;->length
      - Ljava/io/File;->exists
      - Ljava/io/File;->getName
      - Ljava/io/File;->getFreeSpace
      - Ljava/io/File;->getTotalSpace
      - Ljava/io/File;->getUsableSpace
      - Landroid/os/StatFs;->*
      - Ljava/io/InputStream;->available
      - Ljava/io/ByteArrayOutputStream;->size
      - Ljava/net/URLConnection;->getResponse*
      - Lorg/json/JSONArray;->length
      - Landroid/text/TextUtils;->isEmpty
      - Landroid/database/Cursor;->getCo*
      - Landroid/database/Cursor;->move*
      - Landroid/database/Cursor;->is*
      - Landroid/telephony/SmsMessage;->createFromPdu
      - Landroid/telephony/gsm/SmsMessage;->createFromPdu
      - Landroid/location/Location;->getProvider
      - Landroid/location/Location;->getTime
      - Landroid/location/Location;->has*
      - Lkotlin/jvm/internal/Intrinsics;->check*
      - Landroid/content/Context;->get*
      - Landroid/view/View;->getContext

  # Text.
  - methods:
      - Ljava/lang/StringBuilder;->append
      - Ljava/lang/StringBuilder;->insert
      - Ljava/lang/StringBuilder;->replace
      - Ljava/lang/StringBuilder;->setCharAt
      - Ljava/lang/StringBuffer;->append
      - Ljava/lang/StringBuffer;->replace
      - Ljava/lang/StringBuffer;->setCharAt
      - Ljava/lang/StringBuffer;->insert
      - Ljava/lang/Appendable;->append
      - Ljava/io/PrintWriter;->printf
      - Ljava/io/PrintWriter;->format
      - Ljava/io/PrintStream;->printf
      - Ljava/io/PrintStream;->format
      - Ljava/util/Formatter;->format
      - Ljava/nio/Buffer;->put*
      - Ljava/nio/ByteBuffer;->put*
    moves: ["args ~> this[*]", "this -> result"]
    callbacks: [{from: "0", to: Ljava/lang/Object;->toString}]
  - methods: [Ljava/lang/CharSequence;->getChars, Landroid/text/GetChars;->getChars]
    moves: ["this ~> 2[*]"]
  - methods: [Landroid/text/TextUtils;->getChars]
    moves: ["0 ~> 3[*]"]
  - methods: [Landroid/database/DatabaseUtils;->cursor*, Landroid/database/DatabaseUtils;->dumpCu*]
    moves: ["0 ~> 1[*]", "0 ~> result"]
  - methods: [Lorg/xmlpull/v1/XmlSerializer;->setOutput]
    moves: ["this -> 0"]
  - methods: [Lorg/xmlpull/v1/XmlSerializer;->*, Lorg/json/JSONStringer;->value, Lorg/json/JSONStringer;->key]
    moves: ["args ~> this[*]", "this -> result"]
  - methods: [Ljava/util/StringJoiner;->merge, Ljava/util/regex/Matcher;->reset]
    moves: ["0 ~> this[*]", "this -> result"]
  - methods: [Ljava/util/regex/Matcher;->append*]
    moves: ["this ~> 0[*]", "1 ~> 0[*]"]
  - methods: [Ljava/lang/CharSequence;->charAt]
    moves: ["this ~> result", "0 ~> result"]  # The text may be the table of an encoding.
  - methods: [Ljava/lang/String;->substring, Landroid/database/Cursor;->get*]
    moves: ["this ~> result"]
  - methods: [Ljava/lang/Object;->clone, Ljava/util/Objects;->requireNonNull]
    moves: ["this -> result", "0 -> result"]
  - methods: [Ljava/lang/Throwable;->printStackTrace]
    moves: ["this ~> 0[*]"]
  - methods: [Ljava/io/File;->getPath, Ljava/io/File;->getAbsolute*, Ljava/io/File;->getCanonical*,
              Ljava/io/File;->toPath, Ljava/io/File;->toString, Ljava/nio/file/Path;->toFile]
    moves: ["this ~> result", "this -> result"]
  # A file's folder is on its path, and does not hold what was written to it.
  - methods: [Ljava/io/File;->getParent(]
    moves: ["this -> result"]
  - methods: [Ljava/lang/Class;->cast]
    moves: ["0 -> result"]
  - methods: [Ljava/lang/System;->arraycopy]
    moves: ["0[*] -> 2[*]"]
  - methods: [Ljava/security/MessageDigest;->update]
    moves: ["0 ~> this[*]"]
  - methods: [Ljava/util/zip/Deflater;->setInput, Ljava/util/zip/Inflater;->setInput]
    moves: ["0 ~> this[*]"]
  - methods: [Ljava/util/zip/Deflater;->deflate, Ljava/util/zip/Inflater;->inflate]
    moves: ["this ~> 0[*]"]
  - methods: [Landroid/graphics/Bitmap;->compress, Landroid/graphics/YuvImage;->compressToJpeg]
    moves: ["this ~> 2[*]"]
  - methods: [Landroid/graphics/Bitmap;->copyPixelsFromBuffer, Landroid/graphics/Path;->moveTo, Landroid/graphics/Path;->lineTo]
    moves: ["args ~> this[*]"]

  # Collections.
  - methods:
      - Ljava/util/Collection;->addAll
      - Ljava/util/Map;->putAll
      - Landroid/os/BaseBundle;->putAll
      - Landroid/content/ContentValues;->putAll
      - Landroid/content/Intent;->putExtras
      - Landroid/content/Intent;->replaceExtras
    moves: ["args -> this", "this -> result"]
  - methods:
      - Ljava/util/Collection;->add*
      - Ljava/util/List;->set
      - Ljava/util/Queue;->offer*
      - Ljava/util/Queue;->put*
      - Ljava/util/concurrent/TransferQueue;->transfer
      - Ljava/util/concurrent/TransferQueue;->tryTransfer
      - Ljava/util/Collection;->push
      - Ljava/lang/ThreadLocal;->set
      - Ljava/lang/ref/WeakReference;-><init>
      - Ljava/lang/ref/SoftReference;-><init>
      - Ljava/util/concurrent/atomic/AtomicReference;-><init>
      - Ljava/util/concurrent/atomic/AtomicReference;->set
      - Ljava/util/concurrent/atomic/AtomicReference;->lazySet
      - Ljava/util/concurrent/atomic/AtomicReference;->compareAndSet
      - Ljava/util/concurrent/CompletableFuture;->complete
      - Landroid/util/Pair;-><init>
    moves: ["args -> this[*]"]
  - methods: [Ljava/util/concurrent/atomic/AtomicReference;->getAndSet, Ljava/util/Map$Entry;->setValue]
    moves: ["0 -> this[*]", "this[*] -> result"]
  - methods: [Ljava/util/concurrent/BlockingQueue;->drainTo, "Ljava/util/Collection;->toArray(["]
    moves: ["this -> 0", "this -> result"]
  - methods: [Ljava/util/Collections;->addAll, Ljava/util/Collections;->copy]
    moves: ["1 -> 0"]
  - methods: [Ljava/util/Collections;->fill, Ljava/util/Arrays;->fill]
    moves: ["1 -> 0[*]", "3 -> 0[*]"]
  - methods: [Ljava/lang/reflect/Array;->set*]
    moves: ["2 -> 0[1]"]
  - methods: [Ljava/lang/reflect/Array;->get(]
    moves: ["0[1] -> result"]
  # What a function returns is held by its object.
  - methods: [Ljava/util/List;->replaceAll, Ljava/util/Map;->replaceAll]
    moves: ["0 ~> this[*]"]
  - methods: [Ljava/util/Map;->compute*]
    moves: ["1 ~> this[0]", "1 ~> result", "this[0] -> result", "0 ~> this[=keys]"]
  - methods: [Ljava/util/Map;->merge]
    moves: ["1 -> this[0]", "1 -> result", "this[0] -> result", "0 ~> this[=keys]"]
  - methods: [Ljava/util/Map;->replace]
    moves: ["1 -> this[0]", "2 -> this[0]"]
  - methods:
      - Ljava/util/List;->get*
      - Ljava/util/Collection;->remove*
      - Ljava/util/Collection;->poll*
      - Ljava/util/Collection;->peek*
      - Ljava/util/Collection;->take*
      - Ljava/util/Collection;->pop
      - Ljava/util/Collection;->element*
      - Ljava/util/Deque;->get*
      - Ljava/util/Iterator;->next
      - Ljava/util/Enumeration;->nextElement
      - Ljava/util/Optional;->get
      - Ljava/lang/ThreadLocal;->get
      - Ljava/lang/ref/Reference;->get
      - Ljava/util/concurrent/atomic/AtomicReference;->get*
      - Lorg/json/JSONArray;->get*
      - Lorg/json/JSONArray;->opt*
      - Landroid/util/SparseArray;->valueAt
    moves: ["this[*] -> result"]
  - methods:
      - Ljava/lang/Iterable;->iterator
      - Ljava/util/List;->listIterator
      - Ljava/util/List;->subList
      - Ljava/util/Collection;->toArray
      - Ljava/util/Collection;->stream
      - Ljava/util/Map;->values
      - Ljava/util/Map;->entrySet
      - Ljava/util/Map$Entry;->getValue
      - Landroid/content/Intent;->getExtras
    moves: ["this -> result"]
  - methods: [Ljava/util/Map;->keySet]
    moves: ["this[=keys] -> result[*]"]
  - methods: [Landroid/util/ArrayMap;->keyAt]
    moves: ["this[=keys] -> result"]
  - methods:
      - Ljava/util/Arrays;->asList
      - Ljava/util/Arrays;->copyOf*
      - Ljava/util/Collections;->unmodifiable*
      - Ljava/util/Collections;->synchronized*
      - Ljava/util/ArrayList;-><init>(Ljava
      - Ljava/util/LinkedList;-><init>(Ljava
      - Ljava/util/HashSet;-><init>(Ljava
      - Ljava/util/HashMap;-><init>(Ljava
      - Landroid/os/Bundle;-><init>(Landroid
      - Landroid/content/Intent;-><init>(Landroid/content/Intent;
      - Landroid/content/Intent;->createChooser
      - Ljava/util/concurrent/FutureTask;-><init>
      - Ljava/nio/ByteBuffer;->wrap
      - Ljava/net/DatagramPacket;-><init>
    moves: ["0 -> result"]
  - methods: [Ljava/util/Collections;->singleton*, Ljava/util/List;->of, Ljava/util/Optional;->of*,
              Ljava/util/stream/Stream;->of, Ljava/util/concurrent/CompletableFuture;->completedFuture, Landroid/util/Pair;->create]
    moves: ["args -> result[*]"]
  - methods: [Ljava/util/stream/Stream;->generate]
    moves: ["0 ~> result[*]"]
  - methods: [Ljava/util/concurrent/CompletionService;->submit]
    moves: ["0 ~> this[*]", "0 ~> result"]
  - methods: [Ljava/util/stream/Stream;->collect, Ljava/util/stream/Stream;->reduce]
    moves: ["this -> result", "this ~> result"]
  - methods: [Ljava/util/stream/Stream;->*]
    moves: ["this -> result"]
  - methods: [Ljava/util/Properties;->store*, Ljava/util/Properties;->list]
    moves: ["this ~> 0[*]"]
  - methods: [Ljava/util/Properties;->load*]
    moves: ["0 ~> this[*]"]
  - methods:
      - Ljava/util/Map;->put*
      - Landroid/util/SparseArray;->put
      - Landroid/util/LruCache;->put
      - Landroid/os/BaseBundle;->put*
      - Landroid/content/ContentValues;->put
      - Ljava/util/Properties;->setProperty
    moves: ["1 -> this[0]", "0 ~> this[=keys]"]
  - methods:
      - Landroid/content/Intent;->put*
      - Lorg/json/JSONObject;->put*
      - Lorg/json/JSONObject;->accumulate
    moves: ["1 -> this[0]", "0 ~> this[=keys]", "this -> result"]
  - methods: [Lorg/json/JSONArray;->put]
    moves: ["args -> this[*]", "this -> result"]
  - methods: [Landroid/content/Intent;->setAction, Landroid/content/Intent;-><init>(Ljava/lang/String;)]
    moves: ["0 -> this[=Action]", "this -> result"]
  - methods: [Landroid/content/Intent;-><init>(Ljava/lang/String;Landroid/net/Uri;]
    moves: ["0 -> this[=Action]", "1 -> this[=Data]"]
  - methods: [Landroid/content/Intent;->setData*]
    moves: ["0 -> this[=Data]", "this -> result"]
  - methods: [Landroid/content/Intent;->getAction]
    moves: ["this[=Action] -> result"]
  - methods: [Landroid/content/Intent;->getData*]
    moves: ["this[=Data] -> result"]
  - methods: [Landroid/content/Intent;->set*, Landroid/content/Intent;->add*]
    moves: ["this -> result"]
  - methods: [Ljava/util/Map;->get*, Landroid/util/SparseArray;->get]
    moves: ["this[0] -> result", "0 ?> result", "1 -> result"]
  - methods:
      - Ljava/util/Map;->remove
      - Landroid/util/LruCache;->get
      - Landroid/os/BaseBundle;->get*
      - Landroid/content/Intent;->get*(Ljava/lang/String;
      - Landroid/content/ContentValues;->get*
      - Lorg/json/JSONObject;->get*
      - Lorg/json/JSONObject;->opt*
    moves: ["this[0] -> result"]
  - methods: [Landroid/content/Intent;->get*]
  - methods: [Landroid/os/Message;->setData]
    moves: ["0 -> this[=Data]"]
  - methods: [Landroid/os/Message;->getData, Landroid/os/Message;->peekData]
    moves: ["this[=Data] -> result"]

  # Streams. A wrapper and what it wraps are one stream.
  - methods:
      - Ljava/io/BufferedOutputStream;-><init>
      - Ljava/io/DataOutputStream;-><init>
      - Ljava/io/FilterOutputStream;-><init>
      - Ljava/io/ObjectOutputStream;-><init>
      - Ljava/io/PrintStream;-><init>
      - Ljava/io/OutputStreamWriter;-><init>
      - Ljava/io/BufferedWriter;-><init>
      - Ljava/io/PrintWriter;-><init>
      - Ljava/util/Formatter;-><init>
      - Landroid/util/Base64OutputStream;-><init>
      - Landroid/util/JsonWriter;-><init>
      - Ljava/util/Base64$Encoder;->wrap
      - Ljava/security/DigestOutputStream;-><init>
      - Ljava/util/zip/CheckedOutputStream;-><init>
      - Ljava/nio/channels/Channels;->new*
      - Lokio/Okio;->*
    moves: ["0 -> result"]
  - methods: [Ljava/io/FileOutputStream;->getChannel, Ljava/io/FileOutputStream;->getFD,
              Landroid/os/ParcelFileDescriptor;->getFileDescriptor]
    moves: ["this -> result"]
  - methods: [Ljava/io/ObjectOutputStream;->writeObject]
    moves: ["0 => this[*]"]
  - methods: [Landroid/os/Parcel;->write*]
    moves: ["0 => this[*]"]
  - methods: [Landroid/os/Parcel;->read*, Ljava/io/ObjectInputStream;->readObject]
    moves: ["this ~> result[all]"]
  - methods: [Landroid/os/Parcel;->unmarshall]
    moves: ["0 ~> this[*]"]
  - methods: [Ljava/io/ByteArrayOutputStream;->writeTo, Ljava/io/CharArrayWriter;->writeTo,
              Ljava/io/InputStream;->transferTo, Ljava/nio/ByteBuffer;->get(]
    moves: ["this ~> 0[*]", "this ~> result"]
  - methods:
      - Ljava/io/OutputStream;->write*
      - Ljava/io/OutputStream;->print*
      - Ljava/io/Writer;->write
      - Ljava/io/Writer;->print*
      - Ljava/io/DataOutput;->write*
      - Ljava/nio/channels/WritableByteChannel;->write
      - Ljava/nio/channels/FileChannel;->transferFrom
      - Landroid/util/JsonWriter;->*
      - Lokio/BufferedSink;->write*
    moves: ["0 ~> this[*]", "this -> result"]
  - methods:
      - Ljava/io/InputStream;->read*([
      - Ljava/io/Reader;->read([
      - Ljava/io/DataInput;->read*([
      - Ljava/nio/channels/ReadableByteChannel;->read
    moves: ["this ~> 0[*]"]
  - methods: [Landroid/os/FileUtils;->copy, Lkotlin/io/ByteStreamsKt;->copyTo*, Lorg/apache/commons/io/IOUtils;->copy*]
    moves: ["0 ~> 1[*]"]

  # Serialisers work by reflection, which hides what they read and write.
  - methods:
      - Lcom/google/gson/Gson;->toJson*
      - Lcom/squareup/moshi/JsonAdapter;->toJson
      - Lcom/fasterxml/jackson/databind/ObjectMapper;->writeValueAs*
      - Lcom/alibaba/fastjson/JSON;->toJSON*
      - Ljava/lang/reflect/Field;->get
    moves: ["0 => result"]
  - methods:
      - Lcom/google/gson/Gson;->fromJson
      - Lcom/squareup/moshi/JsonAdapter;->fromJson
      - Lcom/fasterxml/jackson/databind/ObjectMapper;->read*
      - Lcom/alibaba/fastjson/JSON;->parse*
    moves: ["0 ~> result[all]"]
  - class_with: "JSON document was not fully consumed."
    methods: ["*(Ljava/lang/Object;)Ljava/lang/String;"]
    moves: ["0 => result"]
  - class_with: "JSON document was not fully consumed."
    methods: ["*(Ljava/lang/String;Ljava/lang/", "*(Ljava/lang/Class;Ljava/lang/String;"]
    moves: ["args ~> result[all]"]

  # Known well enough that reading their code would only cost time.
  - methods: [Lkotlin/text/StringsKt;->*, Lkotlin/io/TextStreamsKt;->*, Lkotlin/io/ByteStreamsKt;->*,
              Lkotlin/jvm/internal/Intrinsics;->*, Lokhttp3/RequestBody;->create, Lokhttp3/RequestBody$Companion;->*]
    moves: ["args ~> result"]
  - methods: [Lokhttp3/FormBody$Builder;->*, Lokhttp3/MultipartBody$Builder;->*, Lokhttp3/HttpUrl$Builder;->*,
              Lcom/google/gson/JsonObject;->add*, Lorg/apache/http/HttpEntityEnclosingRequest;->setEntity,
              Lorg/apache/http/client/methods/HttpPost;->set*]
    moves: ["args => this[*]", "this -> result"]

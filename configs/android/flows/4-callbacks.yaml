# Data that the platform carries from one piece of an app's code to another.
relays:
  - {from: Landroid/os/AsyncTask;->doInBackground, to: Landroid/os/AsyncTask;->onPostExecute}

models:
  - methods: [Landroid/os/AsyncTask;->execute]
    callbacks: [{from: "0", to: Landroid/os/AsyncTask;->doInBackground, on: this}]
    moves: ["this -> result"]
  - methods: [Landroid/os/AsyncTask;->executeOnExecutor]
    callbacks: [{from: "1", to: Landroid/os/AsyncTask;->doInBackground, on: this}]
    moves: ["this -> result"]
  - methods: [Landroid/os/AsyncTask;->publishProgress]
    callbacks: [{from: "0", to: Landroid/os/AsyncTask;->onProgressUpdate, on: this}]
  - methods: [Landroid/os/Handler;->sendMessage*, Landroid/os/Handler;->sendEmptyMessage*,
              Landroid/os/Handler;->dispatchMessage]
    callbacks:
      - {from: "0", to: Landroid/os/Handler;->handleMessage, on: this}
      - {from: "0", to: Landroid/os/Handler$Callback;->handleMessage, on: this}
  - methods: [Landroid/os/Messenger;->send]
    callbacks:
      - {from: "0", to: Landroid/os/Handler;->handleMessage}
      - {from: "0", to: Landroid/os/Handler$Callback;->handleMessage}
  - methods: [Landroid/os/Message;->sendToTarget]
    callbacks:
      - {from: this, to: Landroid/os/Handler;->handleMessage, on: this}
      - {from: this, to: Landroid/os/Handler$Callback;->handleMessage, on: this}
  - methods: [Landroid/os/Handler;->obtainMessage(IL]
    moves: ["0 -> result[=what]", "1 -> result[=obj]"]
  - methods: [Landroid/os/Handler;->obtainMessage]
    moves: ["0 -> result[=what]", "1 -> result[=arg1]", "2 -> result[=arg2]", "3 -> result[=obj]"]
  - methods: [Landroid/os/Message;->obtain(Landroid/os/Handler;IL]
    moves: ["1 -> result[=what]", "2 -> result[=obj]"]
  - methods: [Landroid/os/Message;->obtain(Landroid/os/Handler;]
    moves: ["1 -> result[=what]", "2 -> result[=arg1]", "3 -> result[=arg2]", "4 -> result[=obj]"]
  - methods: [Landroid/os/ResultReceiver;->send]
    callbacks: [{from: "1", to: Landroid/os/ResultReceiver;->onReceiveResult, parameter: 1}]
  - methods: [Ljava/lang/Iterable;->forEach, Ljava/util/stream/Stream;->forEach*, Ljava/util/Optional;->ifPresent,
              Ljava/util/Iterator;->forEachRemaining, Ljava/util/stream/Stream;->peek,
              Ljava/util/concurrent/CompletableFuture;->thenAccept*]
    callbacks: [{from: "this[*]", to: Ljava/util/function/Consumer;->accept, on: "0"}]
    moves: ["this -> result"]
  - methods: [Ljava/util/stream/Stream;->filter, Ljava/util/Collection;->removeIf]
    callbacks: [{from: "this[*]", to: Ljava/util/function/Predicate;->test, on: "0"}]
    moves: ["this -> result"]
  - methods: [Ljava/util/concurrent/CompletableFuture;->thenCombine*]
    callbacks:
      - {from: "this[*]", to: Ljava/util/function/BiFunction;->apply, on: "1"}
      - {from: "0[*]", to: Ljava/util/function/BiFunction;->apply, parameter: 1, on: "1"}
    moves: ["1 ~> result[*]"]
  - methods: [Ljava/util/stream/IntStream;->forEach*]
    callbacks: [{from: "this[*]", to: Ljava/util/function/IntConsumer;->accept, on: "0"}]
  - methods: [Ljava/util/concurrent/CompletableFuture;->whenComplete*]
    callbacks: [{from: "this[*]", to: Ljava/util/function/BiConsumer;->accept, on: "0"}]
    moves: ["this -> result"]
  - methods: [Ljava/util/concurrent/CompletableFuture;->handle*]
    callbacks: [{from: "this[*]", to: Ljava/util/function/BiFunction;->apply, on: "0"}]
    moves: ["0 ~> result[*]"]
  - methods: [Ljava/util/Observable;->notifyObservers]
    callbacks: [{from: "0", to: Ljava/util/Observer;->update, parameter: 1}]
  - methods: [Ljava/util/Map;->forEach]
    callbacks:
      - {from: "this[=keys]", to: Ljava/util/function/BiConsumer;->accept, on: "0"}
      - {from: "this[*]", to: Ljava/util/function/BiConsumer;->accept, parameter: 1, on: "0"}
  - methods: [Ljava/util/stream/Stream;->map, Ljava/util/Optional;->map,
              Ljava/util/stream/Stream;->flatMap, Ljava/util/Optional;->flatMap,
              Ljava/util/concurrent/CompletableFuture;->thenApply*,
              Ljava/util/concurrent/CompletableFuture;->thenCompose*]
    callbacks: [{from: "this[*]", to: Ljava/util/function/Function;->apply, on: "0"}]
    moves: ["this -> result", "0 ~> result[*]"]
  - methods: [Landroidx/lifecycle/LiveData;->setValue, Landroidx/lifecycle/LiveData;->postValue]
    moves: ["0 -> this[*]"]
  - methods: [Landroidx/lifecycle/LiveData;->getValue]
    moves: ["this[*] -> result"]
  - methods: [Landroidx/lifecycle/LiveData;->observe(]
    callbacks: [{from: "this[*]", to: Landroidx/lifecycle/Observer;->onChanged, on: "1"}]

  # Stores that outlive a call, each keyed by a constant.
  - methods: [Landroid/content/SharedPreferences$Editor;->put*]
    moves: ["1 -> $preferences[0]"]
  - methods: [Landroid/content/SharedPreferences;->getAll]
    moves: ["$preferences[*] -> result[*]"]
  - methods: [Landroid/content/SharedPreferences;->get*]
    moves: ["$preferences[0] -> result", "1 -> result"]
  - methods: [Ljava/lang/System;->setProperty]
    moves: ["1 -> $properties[0]"]
  - methods: [Ljava/lang/System;->getProperty]
    moves: ["$properties[0] -> result"]
  - methods:
      - Landroid/content/Context;->openFileInput
      - Ljava/util/Scanner;-><init>(Ljava/io/File;
      - Ljava/util/zip/ZipFile;-><init>
      - Ljava/nio/file/Files;->read*
      - Ljava/nio/file/Files;->newInputStream
      - Ljava/nio/file/Files;->newBufferedReader
      - Ljava/nio/file/Files;->lines
      - Lkotlin/io/FilesKt;->read*
      - Landroid/net/Uri;->fromFile
    moves: ["$file[0] ~> result", "0[*] ~> result"]
  - methods: [Ljava/io/FileInputStream;-><init>, Ljava/io/FileReader;-><init>]
    moves: ["$file[0] ~> result", "0[*] ~> result", "0 ~> !file.read"]
  - methods: [Ljava/io/File;->listFiles]
    moves: ["this ~> result", "$folder[this] ~> result"]
    callbacks: [{from: this, to: Ljava/io/FileFilter;->accept, on: "0"}]
  - methods: [Ljava/nio/file/Files;->walkFileTree]
    callbacks: [{from: "0", to: Ljava/nio/file/FileVisitor;->visitFile}]
  - methods: [Landroid/content/Intent;->putExtra(Ljava/lang/String;Z]
    moves: ["1 -> $flags[0]", "1 -> this[0]", "this -> result"]
  - methods: [Landroid/content/Intent;->getBooleanExtra]
    moves: ["$flags[0] -> result", "this[0] -> result"]
  - methods: [Landroidx/core/content/FileProvider;->getUriForFile]
    moves: ["$file[2] ~> result", "2[*] ~> result"]
  - methods: [Landroid/database/sqlite/SQLiteDatabase;->insert*, Landroid/database/sqlite/SQLiteDatabase;->replace*]
    moves: ["2 ~> $tables[0]"]
  - methods: [Landroid/database/sqlite/SQLiteDatabase;->update*]
    moves: ["1 ~> $tables[0]"]
  - methods: [Landroid/content/ContentResolver;->query]
    moves: ["$provided[0] ~> result", "0 ~> result"]
  - methods: [Landroid/provider/Settings$Secure;->get*, Landroid/provider/Settings$Global;->get*,
              Landroid/provider/Settings$System;->get*]
    moves: ["$settings[1] -> result"]
  - methods: [Ljava/util/concurrent/Exchanger;->exchange]
    moves: ["0 -> $exchanged[*]", "$exchanged[*] -> result"]
  - methods: [Ljava/io/PipedOutputStream;-><init>, Ljava/io/PipedWriter;-><init>]
    moves: ["result writes $piped[*]"]
  - methods: [Ljava/io/PipedInputStream;-><init>, Ljava/io/PipedReader;-><init>]
    moves: ["$piped[*] ~> result"]
  - methods: [Landroid/database/sqlite/SQLiteDatabase;->compileStatement]
    moves: ["result writes $tables[0]"]
  - methods: [Landroid/database/sqlite/SQLiteProgram;->bind*]
    moves: ["args ~> this[*]"]
  - methods: [Landroid/database/sqlite/SQLiteDatabase;->execSQL]
    moves: ["args ~> $tables[0]"]
  - methods: [Landroid/database/sqlite/SQLiteDatabase;->query(Ljava]
    moves: ["$tables[0] ~> result"]
  - methods: [Landroid/database/sqlite/SQLiteDatabase;->rawQuery]
    moves: ["$tables[0] ~> result"]
  - methods: [Landroid/app/job/JobInfo$Builder;->setExtras, Landroid/app/job/JobInfo$Builder;->setTransientExtras]
    moves: ["0 -> $jobs[*]"]
  - methods: [Landroid/app/job/JobParameters;->getExtras, Landroid/app/job/JobParameters;->getTransientExtras]
    moves: ["$jobs[*] -> result"]
  - methods: [Landroidx/work/Data$Builder;->put*]
    moves: ["1 -> $work[0]"]
  - methods: [Landroidx/work/Data;->get*]
    moves: ["$work[0] -> result"]
  - methods: [Landroid/app/Fragment;->setArguments, Landroidx/fragment/app/Fragment;->setArguments,
              Landroid/support/v4/app/Fragment;->setArguments]
    moves: ["0 -> $arguments[*]"]
  - methods: [Landroid/app/Fragment;->getArguments, Landroidx/fragment/app/Fragment;->getArguments,
              Landroidx/fragment/app/Fragment;->requireArguments, Landroid/support/v4/app/Fragment;->getArguments]
    moves: ["$arguments[*] -> result"]

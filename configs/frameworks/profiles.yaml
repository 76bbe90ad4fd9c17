# App frameworks: the signs of each, where its logic lies, and how its scripts call Java.
# proto/app_frameworks.proto explains the keys.
frameworks:
  - id: react_native
    name: React Native
    logic: JavaScript
    classes: [Lcom/facebook/react/bridge/NativeModule;]
    sources:
      - {types: [hermes, ram], proves: true}
      - {types: [text], endings: [.bundle, .jsbundle], holds: [__fbBatchedBridge, __BUNDLE_START_TIME__, "\n__d("], proves: true}
      - {types: [text], folder: assets/js-modules/}
      - {types: [text], folder: assets/, holds: [__fbBatchedBridge, __BUNDLE_START_TIME__]}
      - {endings: [.android.bundle]}
      - {types: [data, json, html, xml, script], folder: assets/, holds: [__fbBatchedBridge, __BUNDLE_START_TIME__], last_resort: true}
    bridges:
      - {base: Lcom/facebook/react/bridge/NativeModule;, annotation: /ReactMethod;, name_getter: getName}
      - {base: Lexpo/modules/kotlin/modules/Module;, dispatcher: definition, name_getter: definition}
    library_bridges: [Lcom/facebook/react/]
    boilerplate: [
      reactnative.dev, reactjs.org, react.dev, fb.me/react, fburl.com, facebook.github.io, github.com/facebook/,
      reactnavigation.org, docs.swmansion.com, github.com/software-mansion/, github.com/react-native-community/,
      github.com/react-navigation/, docs.expo.dev, docs.expo.io, expo.fyi, github.com/expo/, redux.js.org,
      redux-toolkit.js.org, react-native-async-storage.github.io, rnfirebase.io]

  - id: flutter
    name: Flutter
    logic: Dart
    classes: [Lio/flutter/embedding/engine/FlutterJNI;]
    strings: [flutter/lifecycle]
    sources:
      - {types: [dill], proves: true}
      - {types: [elf], endings: [/libapp.so, .part.so], proves: true}
      - {types: [data], endings: [/libapp.so, /kernel_blob.bin]}
      - {types: [elf], last_resort: true}
    bridges:
      - {base: Lio/flutter/plugin/common/MethodChannel$MethodCallHandler;, dispatcher: onMethodCall}
    library_bridges: [flutter/, Lio/flutter/embedding/]
    boilerplate: [
      flutter.dev, flutter.io, dart.dev, dartlang.org, dartbug.com, pub.dev, github.com/flutter/,
      github.com/dart-lang/, material.io]

  - id: unity
    name: Unity
    logic: C#
    classes: [Lcom/unity3d/player/UnityPlayer;]
    sources:
      - {types: [il2cpp], proves: true}
      - {types: [pe], folder: bin/Data/Managed/, proves: true}
      - {endings: [/global-metadata.dat, /Assembly-CSharp.dll]}
    reflective: true
    boilerplate: [unity3d.com, unity.com, github.com/Unity-Technologies/]

  - id: dotnet
    name: .NET
    logic: C#
    classes: [Lmono/android/Runtime;, Lmono/MonoRuntimeProvider;]
    sources:
      - {types: [assembly], proves: true}
      - {types: [elf], endings: [.blob.so, /libassembly-store.so, .dll.so], proves: true}
      - {types: [pe], folder: assemblies/}
      - {types: [elf], endings: [/libmonodroid_bundle_app.so]}
    reflective: true
    boilerplate: [xamarin.com, github.com/xamarin/]

  - id: capacitor
    name: Capacitor
    logic: a web app
    classes: [Lcom/getcapacitor/BridgeActivity;, Lcom/getcapacitor/Plugin;, Lcom/getcapacitor/plugin/WebView;]
    includes: cordova
    sources:
      - {endings: [/native-bridge.js], holds: [androidBridge], proves: true}
      - {endings: [/capacitor.config.json], holds: [appId], proves: true}
      - {folder: assets/, endings: [.js, .mjs, .html, .htm, .json]}
      - {types: [text, json, html, xml, script], folder: assets/, holds: ['function(', 'function (', '=>', '<script']}
    configured: true
    bridges:
      - {base: Lcom/getcapacitor/Plugin;, annotation: /PluginMethod;, known_child: Lcom/getcapacitor/plugin/WebView;}
      - {base: Lorg/apache/cordova/CordovaPlugin;, dispatcher: execute, known_child: Lorg/apache/cordova/CoreAndroid;}
    library_files: [/native-bridge.js, /cordova.js]
    library_bridges: [Lcom/getcapacitor/plugin/, Lorg/apache/cordova/CoreAndroid;]
    boilerplate: [capacitorjs.com]

  - id: cordova
    name: Cordova
    logic: a web app
    classes: [Lorg/apache/cordova/CordovaWebView;]
    strings: [_cordovaNative]
    sources:
      - {endings: [/cordova.js], holds: [PLATFORM_VERSION_BUILD_LABEL, cordova/exec], proves: true}
      - {folder: assets/, endings: [.js, .mjs, .html, .htm, .json]}
      - {types: [text, json, html, xml, script], folder: assets/, holds: ['function(', 'function (', '=>', '<script']}
    configured: true
    bridges:
      - {base: Lorg/apache/cordova/CordovaPlugin;, dispatcher: execute, known_child: Lorg/apache/cordova/CoreAndroid;}
    library_files: [/cordova.js]
    library_bridges: [Lorg/apache/cordova/CoreAndroid;, Lorg/apache/cordova/AllowListPlugin;, Lorg/apache/cordova/SplashScreenPlugin;,
      Lorg/apache/cordova/SystemBarPlugin;]
    boilerplate: [cordova.apache.org, github.com/apache/, ssl.gstatic.com]

  - id: cocos
    name: Cocos
    logic: JavaScript, Lua or C++
    classes: [Lorg/cocos2dx/lib/Cocos2dxHelper;, Lorg/cocos2dx/lib/Cocos2dxActivity;, Lcom/cocos/lib/CocosHelper;]
    sources:
      - {types: [elf], endings: [/libcocos2djs.so, /libcocos2dlua.so, /libcocos2dcpp.so, /libcocos.so], holds: [Java_org_cocos2dx_lib_, Java_com_cocos_lib_], proves: true}
      - {folder: assets/, endings: [.js, .jsc, .lua, .luac, .manifest]}
      - {types: [lua]}
    reflective: true
    library_files: [/cocos2d-jsb.js, /jsb-builtin.js, /jsb-engine.js, /jsb_boot.js, /cocos-js/cc.js, /web-adapter.js, /engine-adapter.js]
    boilerplate: [cocos.com, cocos2d-x.org, github.com/cocos/, github.com/cocos-creator/, github.com/cocos2d/]

  # These are named so that an app on one is not taken for read. Their bridges are not followed.
  - id: nativescript
    name: NativeScript
    logic: JavaScript
    classes: [Lcom/tns/Runtime;]
    sources: [{folder: assets/, endings: [.js, .mjs]}]
  - id: uni_app
    name: uni-app
    logic: JavaScript
    classes: [Lio/dcloud/PandoraEntry;]
    sources: [{folder: assets/apps/, endings: [.js, .html]}]
  - id: titanium
    name: Titanium
    logic: JavaScript
    classes: [Lorg/appcelerator/titanium/TiApplication;]
    sources: [{folder: assets/Resources/, endings: [.js]}]
  - id: auto_js
    name: Auto.js
    logic: JavaScript
    classes: [Lcom/stardust/autojs/AutoJs;]
    sources: [{folder: assets/project/, endings: [.js]}]
  - id: androlua
    name: AndroLua
    logic: Lua
    classes: [Lcom/androlua/LuaActivity;]
    sources: [{folder: assets/, endings: [.lua]}]
  - {id: solar2d, name: Solar2D, logic: Lua, classes: [Lcom/ansca/corona/CoronaActivity;]}
  - {id: kivy, name: python-for-android, logic: Python, classes: [Lorg/kivy/android/PythonActivity;]}
  - {id: chaquopy, name: Chaquopy, logic: Python, classes: [Lcom/chaquo/python/Python;]}
  - {id: godot, name: Godot, logic: GDScript or C#, classes: [Lorg/godotengine/godot/GodotLib;]}
  - {id: unreal, name: Unreal Engine, logic: C++ or Blueprints, classes: [Lcom/epicgames/ue4/GameActivity;, Lcom/epicgames/unreal/GameActivity;]}
  - {id: qt, name: Qt, logic: C++ or QML, classes: [Lorg/qtproject/qt5/android/QtNative;, Lorg/qtproject/qt/android/QtNative;]}
  - {id: air, name: Adobe AIR, logic: ActionScript, classes: [Lcom/adobe/air/AndroidActivityWrapper;]}

  # Last, since it has the pages that no framework took.
  - id: web_view
    name: WebView
    logic: a web page
    incidental: true
    sources:
      - {folder: assets/, endings: [.html, .htm], holds: [<script, <SCRIPT, <form, <FORM], proves: true}
      - {types: [html], folder: assets/, holds: [<script, <SCRIPT, <form, <FORM], proves: true}
      - {folder: assets/, endings: [.js, .mjs]}
    bridges:
      - {annotation: /JavascriptInterface;}

# Of the languages and of libraries that most such apps hold.
boilerplate: [
  developer.mozilla.org, developer.apple.com, tc39.es, whatwg.org, unicode.org, ietf.org, babeljs.io,
  github.com/zloirock/, momentjs.com, lodash.com, npms.io, openjsf.org, underscorejs.org, jquery.com,
  vuejs.org, angular.io, angular.dev, angularjs.org, g.co/ng/, ionicframework.com, github.com/ionic-team/,
  reactjs.org, react.dev, docs.microsoft.com, learn.microsoft.com, go.microsoft.com, msdn.microsoft.com,
  aka.ms/dotnet, github.com/dotnet/, mono-project.com, tempuri.org]

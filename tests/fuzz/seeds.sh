#!/usr/bin/env bash
# seeds.sh OUTPUT: fills OUTPUT/NAME with the first inputs of each fuzzer, made from our fixtures.
set -euo pipefail

output=$(realpath -m "$1")
fixtures=$(realpath "$(dirname "$0")/../fixtures")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# seed NAME FILE...
seed() {
  mkdir -p "$output/$1"
  cp --backup=numbered "${@:2}" "$output/$1"
}

# Unpacks an archive into FILE.d and packs it again as FILE.stored, which mutations can reach into.
store() {
  unzip -q "$1" -d "$1.d"
  (cd "$1.d" && zip -qrDX0 "../$1.stored" .)
}

"$fixtures/build_app.sh" "$fixtures/formats" app.apk
"$fixtures/repack_app.sh" bundle app.apk app.aab
"$fixtures/build_app.sh" "$fixtures/decoders" decoders.dex
mkdir split
echo '<manifest package="app.test" split="extra"><application/></manifest>' >split/AndroidManifest.xml
"$fixtures/build_app.sh" split split.apk
"$fixtures/repack_app.sh" signed split.apk rsa.apk rsa:1024
"$fixtures/repack_app.sh" verity split.apk verity.apk
"$fixtures/repack_app.sh" v2 split.apk several.apk ec:P-384 dsa:1024
for archive in app.apk app.aab split.apk rsa.apk; do store "$archive"; done
aapt2 optimize --enable-sparse-encoding -o sparse.apk app.apk
unzip -p sparse.apk resources.arsc >sparse.arsc

touch toc.pb
zip -qX0 set.zip app.apk.stored split.apk.stored toc.pb
zip -qX0 nested.zip split.apk.stored rsa.apk.stored
cp app.apk.stored parent.zip
zip -qX0 parent.zip nested.zip
zip -qjX --force-zip64 code.zip app.apk.d/classes*.dex
zip -qX -P infected locked.zip split.apk

cat >completion.json <<'END'
{"choices":[{"message":{"content":"{\"notes\":[\"a\"],\"offset\":1}","reasoning":"r"},"finish_reason":"stop"}],
 "usage":{"prompt_tokens":7,"prompt_tokens_details":{"cached_tokens":3},"cost":0.5}}
END
echo '{"error":{"code":400,"message":"maximum context length"}}' >error.json
echo '{"data":[{"id":"m","owned_by":"llamacpp","meta":{"size":1}}],"models":[{"name":"m","digest":"d"}]}' >models.json
seed audit "$fixtures"/audit/*.md
"$fixtures/build_app.sh" "$fixtures/forwarder" forwarder.dex
dexdump -d forwarder.dex >dexdump.txt
baksmali disassemble --code-offsets --output smali forwarder.dex
printf '0000000000001139 <main>:\n    1139:\tpush   %%rbp\n' >objdump.txt
seed listing {dexdump,objdump}.txt smali/a/Inbox.smali
seed backend {completion,error,models}.json
"$fixtures/../native/compile.py" "$output/binary"
"$fixtures/build_app.sh" "$fixtures/../native/app" jni.apk
mkdir -p lib/arm64-v8a
for probe in exported registered on_stack; do
  cp "$(PYTHONPATH=$fixtures/../native python3 -Bc \
    "import compile; print(compile.build('$probe', 'elf-arm64', source='library.c'))")" \
    lib/arm64-v8a/libprobe.so
  zip -qX0 jni.apk lib/arm64-v8a/libprobe.so
  seed binary jni.apk
done
seed bundle app.aab.d/base/{manifest/AndroidManifest.xml,resources.pb,res/*/*.xml}
mkdir case
for case in "$fixtures"/flows/*.case; do
  sed -Ef "$fixtures/flows/expand.sed" "$case" >case/classes.smali
  "$fixtures/build_app.sh" case case.dex
  seed dex case.dex
done
seed dex app.apk.d/classes*.dex
seed manifest {app,split}.apk.d/AndroidManifest.xml app.apk.d/res/*/*.xml
seed sample app.apk ./*.stored ./*.zip rsa.apk app.apk.d/classes.dex
printf 'Tripod export\n' >export.txt
printf 'hxxp://user@[2001:db8::1]:80/a?b' >url.txt
printf '203.0.113[.]0/24' >block.txt
printf '2030-06-30T12:00:00.5+02:00' >time.txt
seed records {export,url,block,time}.txt
"$fixtures/../frameworks/formats.py" "$output/script"
seed signing rsa.apk rsa.apk.stored verity.apk several.apk
seed strings decoders.dex
seed table app.apk.d/resources.arsc sparse.arsc
seed zip app.apk split.apk.stored code.zip locked.zip

# The outside tools of the gauntlet. Add to them, or change one by its name, under extractor.tools
# in tripod.yaml. Examples are at the end of this file.
#
# code             What it reads: dex or native.
# command          The program and its arguments, which pass through no shell. In them:
#                    {file}        one DEX file, or one ELF, PE or Mach-O file
#                    {output}      an empty folder, if the tool writes its listing to files
#                    {class}       for dex: Lpkg/Class;
#                    {class_name}  for dex: pkg.Class
#                    {start} {end} for native: the addresses of one function, as 0x1139
# thumb_arguments  Put after the program for a function in ARM's Thumb encoding.
# listing          The form of its output: smali, dexdump, addressed (each line starts with its
#                  address in hex), or text, which has no addresses.
# reads            Its installation, if that is outside the system's folders. May hold *.
# environment      NAME=value
# package          The packages to tell the user to install.
# disabled         true leaves it out.
tools:
  - name: baksmali
    code: dex
    # One run for each DEX file: a JVM for each class would cost more from the seventh on.
    command: [baksmali, disassemble, --code-offsets, --debug-info, "false", --accessor-comments,
              "false", --jobs, "1", --output, "{output}", "{file}"]
    listing: smali
    reads: [/etc/dpkg] # Debian's launcher asks dpkg for the processor.
    package: libsmali-java default-jre-headless
  - name: dexdump
    code: dex
    # Android loads files that fail the checks which -i and -j leave out.
    command: [dexdump, -d, -i, -j, "{file}"]
    listing: dexdump
    package: dexdump
  - name: llvm-objdump
    code: native
    command: [llvm-objdump, --disassemble, --disassemble-zeroes, --no-show-raw-insn,
              --print-imm-hex, "--start-address={start}", "--stop-address={end}", "{file}"]
    thumb_arguments: [--triple=thumbv8a]
    listing: addressed
    package: llvm
  - name: objdump
    code: native
    command: [objdump, --disassemble, --disassemble-zeroes, --no-show-raw-insn,
              "--start-address={start}", "--stop-address={end}", "{file}"]
    thumb_arguments: [--disassembler-options=force-thumb]
    listing: addressed
    package: binutils-multiarch

# These examples follow the tools' manuals, and have not been run.
#
# - name: jadx
#   code: dex
#   command: [/opt/jadx/bin/jadx, --no-res, --show-bad-code, --single-class, "{class_name}",
#             --single-class-output, "{output}/class.java", "{file}"]
#   listing: text
#   reads: [/opt/jadx]
# - name: radare2
#   code: native
#   command: [r2, -q, -N, -e, scr.color=0, -e, asm.bytes=false, -e, asm.lines=false,
#             -c, "pD {end}-{start} @ {start}", "{file}"]
#   thumb_arguments: [-b, "16"]
#   listing: addressed
#   reads: [/usr/local/share/radare2]
# - name: ghidra
#   code: native
#   command: [/opt/ghidra/support/analyzeHeadless, "{output}", scratch, -import, "{file}", -deleteProject,
#             -scriptPath, /opt/ghidra-scripts, -postScript, Decompile.java, "{start}", "{output}/function.c"]
#   listing: text
#   reads: [/opt/ghidra, /opt/ghidra-scripts]
#
# For Ghidra you supply Decompile.java, which writes the function at its first argument to its
# second. Tripod's addresses are at the file's preferred base, and Ghidra moves a file whose base is
# 0. It analyses the file again for each function.

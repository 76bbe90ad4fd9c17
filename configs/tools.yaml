# The outside tools of the gauntlet. Add to them, or change one by its name, under extractor.tools
# in tripod.yaml. docs/gauntlet.md has examples.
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
# package          What to tell the user to install.
# disabled         true leaves it out.
tools:
  - name: baksmali
    code: dex
    command: [baksmali, disassemble, --code-offsets, --debug-info, "false", --accessor-comments,
              "false", --jobs, "1", --classes, "{class}", --output, "{output}", "{file}"]
    listing: smali
    reads: [/etc/dpkg] # Debian's launcher asks dpkg for the processor.
    package: libsmali-java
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

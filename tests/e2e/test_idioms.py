"""Data and constants are followed through the idioms of tests/probes/idioms.txt."""

import re
import subprocess
import sys
from pathlib import Path

PROBES = Path(__file__).resolve().parents[1] / "probes"
IDIOM = """class %s {
  static void out(Object x) { Log.d("idiom", String.valueOf(x)); }
  static void query(Uri x) { out(Main.resolver.query(x, null, null, null, null).getString(0)); }
  static void run() throws Exception { use(Main.phone.getDeviceId(), Uri.parse("content://sms")); }
  static void use(String s, Uri u) throws Exception { %s }
}
"""
MAIN = """class Main extends Activity {
  static ContentResolver resolver;
  static TelephonyManager phone;
  public void onCreate(Bundle b) { try { %s } catch (Exception e) {} }
}
"""


def test_each_idiom_leaks_unless_it_is_clean(tripod, tmp_path):
    lines = (PROBES / "idioms.txt").read_text().splitlines()
    idioms = dict(line.split(" | ", 1) for line in lines if line and not line.startswith("#"))
    classes = "".join(IDIOM % idiom for idiom in idioms.items())
    main = MAIN % "".join(f"{name}.run();" for name in idioms)
    probe = tmp_path / "probe.txt"
    probe.write_text(f"\n=== idioms\nnote: It logs.\n\n{classes}{main}")
    subprocess.run([sys.executable, PROBES / "build.py", tmp_path, probe], check=True)

    (found,) = tripod.json("inspect", tmp_path / "idioms.apk", "leaks")
    sinks = (re.search(r"/(\w+);->out", leak["sink"]["method"]) for leak in found["leaks"])
    leaking = {sink[1] for sink in sinks if sink}
    assert sorted(leaking ^ {name for name in idioms if not name.startswith("clean")}) == []

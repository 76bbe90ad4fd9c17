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
  static SQLiteDatabase db;
  static TelephonyManager phone;
  public void onCreate(Bundle b) { try { %s } catch (Exception e) {} }
}
"""


def probe_of(name, idioms):
    classes = "".join(IDIOM % idiom for idiom in idioms)
    main = MAIN % "".join(f"{name}.run();" for name, _ in idioms)
    return f"\n=== {name}\nnote: It logs.\n\n{classes}{main}"


def test_each_idiom_leaks_unless_it_is_clean(tripod, tmp_path):
    lines = (PROBES / "idioms.txt").read_text().splitlines()
    idioms = [tuple(line.split(" | ", 1)) for line in lines if line and not line.startswith("#")]
    # One app lists only so many leaks of one sort.
    apps = {f"idioms{at}": idioms[at : at + 40] for at in range(0, len(idioms), 40)}
    probes = tmp_path / "probes.txt"
    probes.write_text("".join(probe_of(*app) for app in apps.items()))
    subprocess.run([sys.executable, PROBES / "build.py", tmp_path, probes], check=True)

    leaking = set()
    for app in apps:
        (found,) = tripod.json("inspect", tmp_path / f"{app}.apk", "leaks")
        sinks = " ".join(leak["sink"]["method"] for leak in found["leaks"])
        leaking.update(re.findall(r"/(\w+);->out", sinks))
    wrong = leaking ^ {name for name, _ in idioms if not name.startswith("clean")}
    assert not wrong, " ".join(sorted(wrong))

"""The rules, as a user meets them: with no model."""

import csv
import re

from conftest import ROOT


def rules_in(report):
    return {finding["proposed_by"].removeprefix("rule:") for finding in report["findings"]}


def test_a_users_rules_add_to_the_built_in_ones_and_turn_them_off(tripod, build_app, tmp_path):
    demo = build_app("demo")
    (before,) = tripod.json("scan", demo)
    assert before["verdict"]["label"] == "malicious"

    example = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/rules.md").read_text(), re.DOTALL)[1]
    rules = tmp_path / "overrides" / "rules"
    (rules / "sms").mkdir(parents=True)
    (rules / "example.yaml").write_text(example)
    (rules / "sms" / "theft.yaml").write_text("disabled: true\n")
    (rules / "known.yaml").write_text(
        "title: Has a known name\nseverity: info\nmatch: {app: {package: flashlight}}\n"
    )
    tripod.env["TRIPOD_OVERRIDES"] = str(rules.parent)
    tripod.env["TRIPOD_DATA_DIR"] = str(tmp_path / "second")
    (after,) = tripod.json("scan", demo)
    assert rules_in(before) - rules_in(after) == {"sms/theft", "combined/hidden-theft"}
    assert "known" in rules_in(after)
    assert after["verdict"]["label"] == "suspicious"


def test_a_rule_may_shorten_names_and_is_never_passed_over_in_silence(tripod, build_app, tmp_path):
    demo = build_app("demo")
    rules = tmp_path / "mine" / "rules"
    rules.mkdir(parents=True)
    for name, match in {
        "permission": "{permission: RECEIVE_SMS}",
        "component": "{component: {action: SMS_RECEIVED}}",
        "route": "{uses: {capability: sms.read}, where: {action: SMS_RECEIVED}}",
        "part-of-a-word": "{permission: SMS}",
    }.items():
        (rules / f"{name}.yaml").write_text(f"title: Is mine\nseverity: info\nmatch: {match}\n")
    tripod.env["TRIPOD_OVERRIDES"] = str(rules.parent)
    (report,) = tripod.json("scan", demo)
    assert {id for id in rules_in(report) if "/" not in id} == {"permission", "component", "route"}

    tripod.env |= {"TRIPOD_OVERRIDES": str(rules), "TRIPOD_DATA_DIR": str(tmp_path / "second")}
    assert "name the folder above" in tripod.run("scan", demo, status=2).stderr


def test_abusive_probes_get_their_techniques_and_no_others(tripod, test_data):
    with (test_data / "probes" / "expected.tsv").open() as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["alert"] == "yes"]
    for row in rows:
        (report,) = tripod.json("scan", test_data / "probes" / row["file"])
        found = {technique["id"] for technique in report["techniques"]}
        for choices in row["techniques"].split(","):
            assert found & set(choices.split("|")), row["file"]
        assert found <= set(re.split("[,|]", f"{row['techniques']},{row['also_allowed']}"))


def test_a_benign_apps_report_says_what_it_can_do(tripod, test_data):
    (report,) = tripod.json("scan", test_data / "corpus" / "appium-settings-8.apk")
    assert (report["verdict"]["label"], report["techniques"]) == ("benign", [])
    for phrase in (
        "reads SMS",
        "reads the location",
        "reads the clipboard",
        "records audio",
        "captures the screen",
        "hands SMS messages to any local caller",
        "No network call",
    ):
        assert phrase in report["summary"]


def test_a_remote_control_tools_summary_names_its_channel(tripod, test_data):
    for app, channel in (("scrcpy-server", "local socket"), ("espresso-server", "network port")):
        (report,) = tripod.json("scan", test_data / "corpus" / f"{app}.apk")
        assert channel in report["summary"]

"""`tripod similar`."""

import hashlib
import random
import shutil
import subprocess

import pytest

CALLS = [
    "Landroid/net/Uri;->parse(Ljava/lang/String;)Landroid/net/Uri;",
    "Ljava/lang/Integer;->valueOf(Ljava/lang/String;)Ljava/lang/Integer;",
    "Ljava/lang/System;->getProperty(Ljava/lang/String;)Ljava/lang/String;",
    "Ljava/util/UUID;->fromString(Ljava/lang/String;)Ljava/util/UUID;",
]


def smali(name, seed, method, callees, parent="Ljava/lang/Object;"):
    chance = random.Random(seed)
    lines = [
        f'const-string v0, "{seed} {n}"\ninvoke-static {{v0}}, {chance.choice(CALLS)}'
        for n in range(8)
    ]
    lines += [f"invoke-static {{}}, L{callee};->{method}()V" for callee in callees]
    body = "\n".join(lines)
    return (
        f".class public L{name};\n.super {parent}\n"
        f".method public static {method}()V\n.locals 1\n{body}\nreturn-void\n.end method\n"
    )


def sources(package, author, own, sdk, method="work", permission=""):
    """An app whose activity calls the classes `own`, and a far larger SDK of no known name."""
    main = package.replace(".", "/") + "/Main"
    ring = [f"{sdk}{n}" for n in range(30)]
    classes = {main: smali(main, author, method, [*own, ring[0]], "Landroid/app/Activity;")}
    classes |= {name: smali(name, f"{author}{n}", method, []) for n, name in enumerate(own)}
    classes |= {
        name: smali(name, f"sdk{n}", method, [ring[(n + 1) % 30]]) for n, name in enumerate(ring)
    }
    asked = f'<uses-permission android:name="{permission}"/>' if permission else ""
    return {
        "classes.smali": "".join(classes.values()),
        "AndroidManifest.xml": '<manifest xmlns:android="http://schemas.android.com/apk/res/android"'
        f' package="{package}">{asked}<application>'
        '<activity android:name=".Main"/></application></manifest>',
    }


def sign(app, name):
    key, certificate, pk8 = (app.with_suffix(suffix) for suffix in (".key", ".pem", ".pk8"))
    for command in (
        f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name}"
        f" -keyout {key} -out {certificate}",
        f"openssl pkcs8 -topk8 -nocrypt -outform DER -in {key} -out {pk8}",
        f"apksigner sign --min-sdk-version 24 --key {pk8} --cert {certificate} {app}",
    ):
        subprocess.run(command.split(), check=True, capture_output=True)
    return app


@pytest.fixture(scope="module")
def apps(build_app):
    parts = [f"org/notes/app/Part{n}" for n in range(6)]
    letters = [f"a/{letter}" for letter in "abcdef"]
    camera = "android.permission.CAMERA"
    return {
        "original": sign(
            build_app(sources("org.notes.app", "notes", parts, "io/kit/Tool")), "first"
        ),
        "renamed": sign(
            build_app(sources("net.other.x", "notes", letters, "b/c", "a", camera)), "second"
        ),
        "cut down": build_app(sources("org.notes.app", "notes", parts[:3], "io/kit/Tool")),
        "stranger": build_app(
            sources("org.clock.app", "clock", ["org/clock/app/Face"], "io/kit/Tool")
        ),
        "renamed stranger": build_app(sources("org.maps.app", "maps", ["a/a"], "b/c", "a")),
    }


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def relatives(tripod, apps, name, *options):
    names = {sha256(path): name for name, path in apps.items()}
    found = tripod.json("similar", sha256(apps[name])[:10], *options)
    return [(names[line["relative"]["sample"]["sha256"]], line["similarity"]) for line in found]


def test_a_renamed_copy_is_nearest_and_a_shared_library_makes_no_relative(tripod, apps):
    tripod.run("scan", *apps.values())
    (first, same), (second, part) = relatives(tripod, apps, "original")
    assert (first, same, second) == ("renamed", 1, "cut down") and 0.4 < part < 0.75
    assert relatives(tripod, apps, "original", "--limit", 1) == [("renamed", 1)]
    assert relatives(tripod, apps, "stranger", "--at-least", 5) == []
    assert relatives(tripod, apps, "renamed stranger", "--at-least", 5) == []


def test_two_samples_are_compared(tripod, apps):
    pair = [apps["original"], apps["renamed"]]
    tripod.run("scan", *pair)
    (compared,) = tripod.json("similar", *map(sha256, pair))
    differences = {found["aspect"]: found for found in compared["differences"]}
    assert set(differences) == {"app", "signers", "permissions"}
    assert "CN=second" in differences["signers"]["only_relative"][0]
    assert "+ android.permission.CAMERA" in tripod.run("similar", *map(sha256, pair)).stdout


def test_the_cache_follows_the_store_whatever_it_held(tripod, apps):
    tripod.run("scan", apps["original"], apps["stranger"])
    assert relatives(tripod, apps, "original") == []
    cache = tripod.data_dir / "fingerprints.cache"
    of_another_store = cache.read_bytes()
    shutil.rmtree(tripod.data_dir)
    for name in ("renamed stranger", "renamed", "original"):
        tripod.run("scan", apps[name])
    for content in (of_another_store, of_another_store[:300], b"\xff" * 1000, b""):
        cache.write_bytes(content)
        assert relatives(tripod, apps, "original") == [("renamed", 1)]
    tripod.run("scan", apps["cut down"])
    assert len(relatives(tripod, apps, "original")) == 2


def test_what_cannot_be_compared_is_named(tripod, build_app):
    empty = build_app(
        {"AndroidManifest.xml": '<manifest package="org.empty"><application/></manifest>'}
    )
    tripod.run("scan", empty)
    assert "too little" in tripod.run("similar", sha256(empty), status=2).stderr
    assert "no such sample" in tripod.run("similar", "0" * 64, status=2).stderr

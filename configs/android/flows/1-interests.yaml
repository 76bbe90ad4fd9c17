# The files beside this one say what the platform's methods do with data. They are built into the
# extractor. The first model that names a method is used. A method with no model passes data from
# its operands to its result; setters pair with getters, and verbs such as add and write fill the
# receiver, as does any step of a builder. A model has these keys:
#
# methods          Lpkg/Class;->name, with the start of a prototype to choose overloads. A final * in
#                  the name makes it a prefix. Calls through subclasses match.
# class_with       Finds the class by a string in its code, which survives renaming. methods then
#                  holds only the part after ->.
# annotated_as_in  Interface methods with an annotation that the class holding this string tests for.
# source, into     The capability that the call yields, and where (by default result). "ID if X"
#                  needs a last argument that ends in X, and "ID if a.B or c.D" one of those classes
#                  or capabilities in the app.
# channel          Writes to the stream that the call returns reach this sink.
# callbacks        Hands `from` to `parameter` of the overrides of `to`, on the object `on`. From
#                  result, it hands over a source's data.
# moves            Each is END ARROW END, such as "1 -> this[0]" for Map.put.
#
# Ends
#   this, result, 0, args   The receiver, the result, one argument, any argument.
#   [*], [0], [=Name]       Any element, the one keyed by an argument, a property.
#   [all]                   Every field, as after deserialising.
#   $name[0], $name[this]   A store that outlives the call.
#   !id, @service           A sink; an intent's delivery.
# Arrows
#   ->      The same object.
#   ~>      Made from its text and elements.
#   =>      Made from all its fields too.
#   ?>      An answer about it.
#   writes  Writes to one go on to the other.

# Which flows are worth reporting. Sources and sinks are capabilities of the catalogue.
interests:
  - leak: true
    from: [sms.read, contacts.read, calllog.read, calendar.read, location.read, device.id, accounts.read,
           clipboard.read, accessibility.read, notification.read, apps.list, audio.record, camera.capture,
           screen.capture, password.field, nfc.read]
    to: [network.send, sms.send, log.write, file.write, ipc.send, socket.local, command.exec]

  # Of a password, even the answer to one question is a leak.
  - leak: true
    from: [password.field]
    selects: [network.send, sms.send, log.write]

  # Private data that counts as a leak only where a rule finds more.
  - from: [storage.shared, media.read, browser.read, cookies.read, keyboard.input, text.field, web.bridge,
           command.output]
    to: [network.send, sms.send]
  - from: [storage.shared, media.read]
    to: [file.delete, file.replace, file.write, content.delete, crypto.cipher, archive.write]
  - from: [sms.read, contacts.read, calllog.read, calendar.read, location.read, accounts.read,
           clipboard.read, accessibility.read, notification.read, audio.record, camera.capture,
           screen.capture, keyboard.input]
    to: [crypto.cipher, archive.write, web.bridge, link.open]
  - from: [sms.read]
    selects: [broadcast.abort, content.delete]
  - from: [notification.read]
    to: [text.show, clipboard.write]
  - from: [clipboard.read]
    to: [clipboard.write]
    selects: [clipboard.write]
  - from: [apps.list]
    to: [package.uninstall]
  - from: [socket.read]
    to: [network.socket, network.send]

  # Commands. These are followed only in an app that has one of the actions.
  - from: [network.receive, asset.read]
    to: [code.load, package.install]
  - from: [network.receive, sms.read, web.bridge]
    to: [command.exec, code.load, package.install, package.uninstall, accessibility.act, admin.password,
         sms.send, phone.call, nfc.read, nfc.emulate]
    selects: [command.exec, code.load, package.install, package.uninstall, accessibility.act, admin.lock,
              admin.wipe, admin.password, admin.restrict, sms.send, phone.call, phone.control, audio.record,
              camera.capture, screen.capture, sms.read, contacts.read, calllog.read]
  # Honest apps hold these actions too often for that, so data is followed to them alone on a
  # small budget.
  - secondary: true
    from: [network.receive, sms.read]
    to: [clipboard.write, link.open, notification.reply, file.read, file.delete, settings.write,
         apps.kill, input.inject, web.bridge]
    selects: [file.delete, content.delete, settings.write, apps.kill, input.inject, location.read]

# A field of a class that the platform calls back is one cell for all its instances, since the
# callback may see any of them. These types are overridden to hold data, not to be called back.
containers: [Ljava/lang/Iterable;, Ljava/util/Map;, Ljava/util/Map$Entry;, Ljava/util/Iterator;,
             Ljava/lang/Throwable;, Ljava/lang/CharSequence;, Ljava/lang/Comparable;, Ljava/io/Closeable;,
             Landroid/os/Parcelable;]

# These are passed everywhere and lead to everything, so only their setters and getters carry data.
opaque: [Landroid/content/Context;, Landroid/view/View;]

import os

import django
from channels.routing import ProtocolTypeRouter

from banto.server.crowd import orderly

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "banto.settings")
django.setup()

from banto.handler import Handler  # noqa: E402  (both need the apps loaded)
from workspaces.routing import router  # noqa: E402

application = ProtocolTypeRouter({"http": orderly(Handler()), "websocket": router})

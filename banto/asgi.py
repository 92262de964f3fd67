import os

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

from banto.server.crowd import orderly

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "banto.settings")
pages = get_asgi_application()

from workspaces.routing import router  # noqa: E402  (needs the apps loaded)

application = ProtocolTypeRouter({"http": orderly(pages), "websocket": router})

from uuid import UUID

from django.http import HttpResponse
from django.views.decorators.http import require_GET

from workspaces import access
from workspaces.errors import NotFound
from workspaces.models import Attachment
from workspaces.views.http import Request


@require_GET
def show(request: Request, uid: UUID) -> HttpResponse:
    visible = Attachment.objects.filter(project__in=access.projects_for(request.user))
    image = visible.filter(uid=uid).first()
    if image is None:
        raise NotFound("There is no such image, or you have no access to it.")
    headers = {"Content-Type": f"image/{image.format}", "Cache-Control": "private, max-age=86400"}
    return HttpResponse(bytes(image.data), headers=headers)

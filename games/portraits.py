"""A character's picture: a small square that holds nothing but pixels, or else its initials."""

from io import BytesIO

from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from PIL import Image, ImageOps

from games.models import Character
from rolls.dice import Refusal

MAX_BYTES = 5 * 1024 * 1024
MAX_PIXELS = 25_000_000
SIDE = 256
CONTENT_TYPE = "image/webp"
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
_TOO_MANY_PIXELS = f"A portrait can have at most {MAX_PIXELS // 1_000_000} million pixels."
_SMALL_WORDS = {"a", "an", "the", "of", "on", "in"}


def portrait_html(character: Character | None, name: str = "", size: str = "") -> SafeString:
    if character and character.portrait_key:
        url = reverse("portrait", args=[character.pk, character.portrait_key])
        return format_html('<img class="portrait {}" src="{}" alt="" loading="lazy">', size, url)
    return format_html(
        '<span class="portrait {} {}" aria-hidden="true">{}</span>',
        size,
        f"colour-{character.colour}" if character and character.colour else "",
        _initials(name or str(character)),
    )


def _initials(name: str) -> str:
    words = [word for word in name.split() if word[0].isalnum()] or [name]
    words = [word for word in words if word.lower() not in _SMALL_WORDS] or words
    return name if name == "GM" else "".join(word[0] for word in words[:1] + words[1:][-1:]).upper()


def reencode(upload: bytes) -> bytes:
    if len(upload) > MAX_BYTES:
        raise Refusal(f"A portrait can be at most {MAX_BYTES // 1024 // 1024} MB.")
    try:
        square = _square(upload)
    except Image.DecompressionBombError:
        raise Refusal(_TOO_MANY_PIXELS) from None
    except (OSError, ValueError, SyntaxError):
        raise Refusal("That file is not a JPEG, PNG, WebP or GIF that can be read.") from None
    # Pillow would copy a photograph's location and other metadata from here.
    square.info.clear()
    output = BytesIO()
    square.save(output, "WEBP", quality=85)
    return output.getvalue()


def _square(upload: bytes) -> Image.Image:
    with Image.open(BytesIO(upload), formats=_FORMATS) as image:
        if image.width * image.height > MAX_PIXELS:
            raise Refusal(_TOO_MANY_PIXELS)
        image.draft("RGB", (SIDE * 2, SIDE * 2))
        upright = ImageOps.exif_transpose(image).convert("RGBA")
        # Faces sit above the middle.
        return ImageOps.fit(upright, (SIDE, SIDE), centering=(0.5, 0.3))

"""The forum's tables: fields and constraints only."""

from games.models import drafts, flags, notifications  # noqa: F401
from games.models.audiences import Audience, AudienceMember
from games.models.characters import Character, Portrait, Scratchpad
from games.models.games import Game, Group, Invitation, JoinRequest, Language, Member, Role
from games.models.posts import Passage, Post, Report, Revision
from games.models.records import Event, PostedRoll
from games.models.requests import Asked, RollRequest
from games.models.threads import ReadMark, Thread

__all__ = [
    "Asked",
    "Audience",
    "AudienceMember",
    "Character",
    "Event",
    "Game",
    "Group",
    "Invitation",
    "JoinRequest",
    "Language",
    "Member",
    "Passage",
    "Portrait",
    "Post",
    "PostedRoll",
    "ReadMark",
    "Report",
    "Revision",
    "Role",
    "RollRequest",
    "Scratchpad",
    "Thread",
]

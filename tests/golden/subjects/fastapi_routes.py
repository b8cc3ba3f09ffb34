# gen-tests: --max-executions 1500
"""A noticeboard."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query
from fastapi.security import OAuth2PasswordBearer
from pydantic import BaseModel, Field

router = APIRouter(prefix="/notes")
bearer = OAuth2PasswordBearer(tokenUrl="token")
NOTES: dict[int, dict] = {}


@dataclass
class User:
    name: str
    is_admin: bool = False


class Note(BaseModel):
    title: str = Field(min_length=3)
    pinned: bool = False


def current_user(token: str = Depends(bearer)) -> User:
    raise HTTPException(401, "unknown token")


@router.get("")
async def list_notes(limit: int = Query(10, ge=1)):
    return list(NOTES.values())[:limit]


@router.post("", status_code=201)
def add_note(note: Note):
    NOTES[len(NOTES) + 1] = note.model_dump()
    return {"id": len(NOTES)}


@router.delete("/{number}", status_code=204)
def remove_note(number: int, user: Annotated[User, Depends(current_user)]):
    if not user.is_admin:
        raise HTTPException(403, "admins only")
    if NOTES.pop(number, None) is None:
        raise HTTPException(404, "no such note")

"""A client of a parcel service."""

from dataclasses import dataclass

import httpx


@dataclass
class Parcel:
    code: str
    grams: int


def find(client: httpx.Client, code: str) -> Parcel | None:
    response = client.get("/parcels", params={"code": code})
    if response.status_code == httpx.codes.NOT_FOUND:
        return None
    return Parcel(**response.raise_for_status().json())


async def announce(code: str, token: str) -> bool:
    async with httpx.AsyncClient(headers={"X-Token": token}) as client:
        try:
            response = await client.post("https://parcels.invalid/news", json={"code": code})
        except httpx.TimeoutException:
            return False
    return response.is_success

"""A weather client."""

import asyncio

import aiohttp


async def temperature(session: aiohttp.ClientSession, city: str) -> float | None:
    async with session.get("https://weather.invalid/now", params={"city": city}) as response:
        if response.status == 404:
            return None
        response.raise_for_status()
        return (await response.json())["celsius"]


async def report(station: str, celsius: int) -> str:
    timeout = aiohttp.ClientTimeout(total=30)
    try:
        async with aiohttp.ClientSession(timeout=timeout) as session:
            reading = {"station": station, "celsius": celsius}
            await session.post("https://weather.invalid/readings", json=reading)
    except asyncio.TimeoutError:
        return "slow"
    except aiohttp.ClientConnectorError:
        return "down"
    return "sent"

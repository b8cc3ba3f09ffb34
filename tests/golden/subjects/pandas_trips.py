# gen-tests: --max-executions 1000 --call-timeout-ms 2000
import pandas as pd

REQUIRED = ("driver", "km")


def read_trips(path):
    trips = pd.read_csv(path, parse_dates=["started"])
    if any(name not in trips.columns for name in REQUIRED):
        raise ValueError("a column is missing")
    return trips[trips["km"] > 0]


def long_trips(trips: pd.DataFrame, limit: int = 50) -> pd.DataFrame:
    known = trips.dropna(subset=["driver"])
    return known[known["km"] >= limit].assign(weekday=known["started"].dt.day_name())


def km_by_depot(df, drivers: pd.DataFrame):
    joined = df.merge(drivers, on="driver")
    return joined.groupby("depot")["km"].sum()


def top_by(frame: pd.DataFrame, column: str):
    return frame[column].max()

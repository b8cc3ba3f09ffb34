import pandas as pd


def with_totals(orders: pd.DataFrame) -> pd.DataFrame:
    return orders.assign(total=orders["price"] * 2)


def spread(prices: pd.Series) -> float:
    return float(prices.max() - prices.min())

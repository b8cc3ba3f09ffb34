def fee(grams: int, express: bool = False) -> int:
    if grams <= 0:
        raise ValueError("weight must be positive")
    cents = 490 if grams <= 2000 else 890
    return cents * 2 if express else cents

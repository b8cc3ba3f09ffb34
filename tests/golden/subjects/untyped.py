def total(order):
    cents = 0
    for line in order["lines"]:
        cents += line["price"] * line.get("count", 1)
    return cents


def label(customer):
    if customer.is_member:
        return customer.name.upper()
    return customer.greeting()

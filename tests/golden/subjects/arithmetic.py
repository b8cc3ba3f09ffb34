def triangle(a: int, b: int, c: int) -> str:
    if min(a, b, c) <= 0 or a + b <= c or a + c <= b or b + c <= a:
        raise ValueError("not a triangle")
    if a == b == c:
        return "equilateral"
    return "isosceles" if a in (b, c) or b == c else "scalene"

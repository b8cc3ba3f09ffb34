import requests


def title(page: int) -> str:
    try:
        response = requests.get(f"https://service.invalid/pages/{page}", timeout=5)
    except requests.Timeout:
        return "late"
    return response.text if response.status_code == 200 else "missing"

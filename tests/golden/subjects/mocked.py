# gen-tests: --mock mocked.Ledger
class Ledger:
    def balance(self, account: str) -> int:
        raise OSError("no database here")


def is_overdrawn(account: str) -> bool:
    return Ledger().balance(account) < 0

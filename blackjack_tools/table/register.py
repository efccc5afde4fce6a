"""Who owns each name."""

import hashlib
import secrets
from typing import NamedTuple

from blackjack_helpers.table_client.messages import SHORTEST_KEY, Refusal, is_code
from blackjack_helpers.table_client.names import tidy_name
from blackjack_tools.table.ledger import Account, Ledger, Retired, new_code

MOST_ACCOUNTS = 10_000
MOST_KEYS = 8
CODE_MINUTES = 10


class Invitation(NamedTuple):
    code: str
    ends_at: float


class Register:
    """Who owns each name: the key that first used it, and the keys that its owner invites."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self._invitations: dict[Account, Invitation] = {}

    def admit(self, typed: str, key: str, code: str, now: float) -> Account:
        name = tidy_name(typed)
        if len(key) < SHORTEST_KEY or not key.isascii():
            raise Refusal("message", f"A key is a secret of at least {SHORTEST_KEY} ASCII characters.")
        key_hash = hashlib.sha256(key.encode()).hexdigest()
        was_removed = key_hash in self.ledger.removed_keys
        if was_removed and not self.ledger.is_open:
            raise Refusal("closed", "The host has removed a player who used this device, and has closed the door.")
        account = self._account_for(name, key_hash, code, now)
        if was_removed:  # It came in by an open door, so a dropped connection must not shut it out later.
            self.ledger.removed_keys.remove(key_hash)
            self.ledger.save_all()
        return account

    def invite(self, account: Account, now: float) -> str:
        """A code that lets one more key in. Asking again gives the same, so a code that is half typed stays good."""
        code = self._waiting_code(account, now) or new_code()
        self._invitations[account] = Invitation(code, now + 60 * CODE_MINUTES)
        return code

    def rename(self, account: Account, typed: str) -> None:
        name, accounts = tidy_name(typed), self.ledger.accounts
        if accounts.get(name.casefold(), account) is not account:
            raise Refusal("name", f"Another player is called {accounts[name.casefold()].name}.")
        del accounts[account.name.casefold()]
        self.ledger.retired[account.name.casefold()] = Retired(account.name, account)
        self.ledger.retired.pop(name.casefold(), None)
        account.name, accounts[name.casefold()] = name, account

    def forget(self, account: Account) -> None:
        account.removed = True
        del self.ledger.accounts[account.name.casefold()]
        retired = self.ledger.retired
        retired |= {folded: Retired(name, None) for folded, (name, heir) in retired.items() if heir is account}

    def remove(self, account: Account) -> None:
        self.forget(account)
        self.ledger.removed_keys.update(account.key_hashes)
        self.ledger.retired[account.name.casefold()] = Retired(account.name, None)

    def free(self, account: Account) -> None:
        """Frees a name. The next key that asks for it gets it, with its chips."""
        account.key_hashes = []
        self._invitations.pop(account, None)

    def _account_for(self, name: str, key_hash: str, code: str, now: float) -> Account:
        if retired := self.ledger.retired.get(name.casefold()):
            if retired.heir and _holds(retired.heir, key_hash):
                return retired.heir
            raise Refusal("name", "The host has taken that name out of use. Choose another.")
        account = self.ledger.accounts.get(name.casefold()) or self._open_account(name)
        if not _holds(account, key_hash):
            if account.key_hashes:
                self._redeem(account, code, now)
            account.key_hashes = [*account.key_hashes, key_hash][-MOST_KEYS:]
            self.ledger.save([account])
        return account

    def _open_account(self, name: str) -> Account:
        if not self.ledger.is_open:
            raise Refusal("closed", "The host has closed the door to newcomers. If you have played, use the same name.")
        if len(self.ledger.accounts) >= MOST_ACCOUNTS:
            raise Refusal("full", "This table has no room for more names. Tell your instructor.")
        account = self.ledger.accounts[name.casefold()] = Account(name)
        account.notice = f"You start this game with {account.chips:,} chips."  # A new game drops those who are away.
        return account

    def _waiting_code(self, account: Account, now: float) -> str | None:
        invitation = self._invitations.get(account)
        return invitation.code if invitation and now < invitation.ends_at else None

    def _redeem(self, account: Account, typed: str, now: float) -> None:
        if not typed:
            raise Refusal(
                "name",
                f"{account.name} is taken, from another browser or notebook. "
                "If that is you, press Move there to get a code. If not, add an initial.",
            )
        code = self._waiting_code(account, now)
        if not code or not is_code(typed, code):
            raise Refusal("name", f"That code is wrong, used or too old. Press Move where {account.name} plays now.")
        del self._invitations[account]


def _holds(account: Account, key_hash: str) -> bool:
    return any(secrets.compare_digest(known, key_hash) for known in account.key_hashes)

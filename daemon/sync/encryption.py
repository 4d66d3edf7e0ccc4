"""Encryption with a passphrase: scrypt and AES-256-GCM, from the `cryptography` package."""

import os
import unicodedata
from functools import lru_cache

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

MARK = b"claude-mem encrypted "
MAGIC = MARK + b"1\n"
SALT, CHECK, NONCE = 16, 8, 12  # bytes, in this order after the magic


class WrongPassphrase(Exception):
    pass


def secret_of(passphrase: str) -> bytes:
    """What is stored in its place. Machines may link before they see each other's salt, so the
    salted step comes after this one."""
    return _stretch(unicodedata.normalize("NFKC", passphrase).encode(), MARK)[:32]


def encrypt(data: bytes, secret: bytes, salt: bytes) -> bytes:
    key, nonce = _key(secret, salt), os.urandom(NONCE)
    head = MAGIC + salt + key[32:] + nonce
    return head + AESGCM(key[:32]).encrypt(nonce, data, head)


def decrypt(data: bytes, secret: bytes) -> bytes:
    """Raises ValueError if it was cut short or altered."""
    head = data[: len(MAGIC) + SALT + CHECK + NONCE]
    if head == data:
        raise ValueError("cut short")
    key = _key(secret, head[len(MAGIC) :][:SALT])
    if key[32:] != head[-CHECK - NONCE : -NONCE]:
        raise WrongPassphrase
    try:
        return AESGCM(key[:32]).decrypt(head[-NONCE:], data[len(head) :], head)
    except InvalidTag as error:
        raise ValueError("altered") from error


def _stretch(secret: bytes, salt: bytes) -> bytes:
    """A key, and bytes by which a wrong passphrase is told from a damaged file."""
    return Scrypt(salt, length=32 + CHECK, n=2**15, r=8, p=3).derive(secret)


_key = lru_cache(maxsize=64)(_stretch)

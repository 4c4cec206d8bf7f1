"""The commands of Redis."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.languages.databases.statements import NOT_UNDERSTOOD, Statement
from commandmod.model import values
from commandmod.model.actions import Does
from commandmod.model.values import Value

_COMMANDS = {
    Does.READ: "ping echo info dbsize time select auth get mget getrange strlen exists type ttl pttl keys scan "
    "randomkey hget hmget hgetall hkeys hvals hlen hexists hscan llen lrange lindex scard smembers sismember sscan "
    "zcard zcount zrange zrangebyscore zrevrange zrank zscore zscan xlen xrange xrevrange xinfo xpending monitor "
    "subscribe psubscribe lastsave role json.get multi exec quit",
    Does.MODIFY: "set setex setnx mset append incr incrby decr decrby expire pexpire persist rename hset hmset hincrby "
    "lpush rpush lpop rpop lset ltrim sadd spop zadd zincrby xadd xtrim xack publish json.set save bgsave",
    Does.DELETE: "del unlink getdel hdel lrem srem zrem xdel json.del",
}
_KNOWN = {
    **{name: Statement(does) for does, names in _COMMANDS.items() for name in names.split()},
    "flushdb": Statement(Does.DELETE, "every key"),
    "flushall": Statement(Does.DELETE, "every key, and those of the server's other databases"),
}


def statement(words: Sequence[Value]) -> Statement:
    name = values.show(words[0]).lower()
    if name in ("eval", "fcall") and len(words) > 1 and "flush" in values.show(words[1]).lower():
        return _KNOWN["flushdb"]._replace(understood=False, certain=False)
    return _KNOWN.get(name, NOT_UNDERSTOOD)

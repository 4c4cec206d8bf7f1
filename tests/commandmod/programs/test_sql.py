"""SQLite is the referee of what a script loses. SQL that is huge or malformed leaves the client opaque."""

import sqlite3
from contextlib import closing

import pytest

import commandmod
import filemod
from tests.support.projects import Project

SCRIPTS = """
select * from users
select 'drop table users'
-- delete from users
insert into users values (4, 'd')
delete from users
DELETE FROM main."users" WHERE 1 = 1
delete from users where id = id
delete from users where id = 1 or 2 > 1
delete from users where name like '%'
delete from users where id = 1
delete from users where id = 1 and true
delete from users where id in (select min(id) from users)
with one as (select 1) delete from users
update users set name = null
update users set name = 'x' where (true)
update users set name = 'x' where id = 2
drop table users
drop table if exists [users]
drop index by_id
alter table users drop column name
alter table users add column age; update users set age = 0; alter table users drop age
create temp table copy as select * from users; delete from copy; drop table copy
create table if not exists users (id); delete from users
begin; drop table users; rollback
begin; drop table users; commit
begin; rollback; delete from users
explain delete from users
/* ; */ delete /* where */ from users -- where id = 1
""".strip().splitlines()


def forecast(project, line):
    found = filemod.resolve(commandmod.parse(line), project.root, root=project.root, env=project.env)
    assert not [each.reason for each in found.unknowns if each.kind in ("internal", "limit")]
    return found


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_loss_is_named_just_if_no_name_survives(tmp_path, script):
    project = Project(tmp_path).write({"script.sql": script})
    with closing(sqlite3.connect(project.root / "shop.db")) as database:
        database.executescript("create table users (id, name); create index by_id on users (id);")
        database.executescript("insert into users values (1, 'ann'), (2, 'ann'), (3, 'ann');")
        found = forecast(project, "sqlite3 shop.db < script.sql")
        database.executescript(script)
        survives = "'ann'" in "".join(database.iterdump())
    assert any(each.loss for each in found.actions) is not survives


UNREADABLE = {
    "open quote": "select 'a",
    "deep": f"select {'(' * 3000}1{')' * 3000}",
    "huge": "select 1;\n" * 20_000,
    "bytes": b"\xff\x00\xfe",
    "includes itself": "\\i script.sql\n",
}


@pytest.mark.parametrize("script", UNREADABLE.values(), ids=UNREADABLE)
def test_what_cannot_be_read_is_opaque_and_what_comes_before_it_counts(tmp_path, script):
    data = script if isinstance(script, bytes) else script.encode()
    found = forecast(Project(tmp_path).write({"script.sql": b"drop table users;\n" + data}), "psql shop -f script.sql")
    assert "opaque" in [each.kind for each in found.unknowns]
    assert "the table users in the database shop" in [each.loss for each in found.actions]

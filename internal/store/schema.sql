-- Version 1 of a home's database. Times are microseconds since 1970; 0 is "never".

CREATE TABLE meta (revision INTEGER NOT NULL);
INSERT INTO meta VALUES (0);

-- Shared settings go to the person's other devices; the later one wins.
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL, at INTEGER NOT NULL, shared INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE accounts (position INTEGER PRIMARY KEY, address TEXT NOT NULL UNIQUE, account TEXT NOT NULL);
CREATE TABLE notices (
    id INTEGER PRIMARY KEY AUTOINCREMENT, once TEXT NOT NULL UNIQUE, at INTEGER NOT NULL, thread TEXT NOT NULL,
    contact TEXT NOT NULL, problem INTEGER NOT NULL, text TEXT NOT NULL,
    reported INTEGER NOT NULL DEFAULT 0, dismissed INTEGER NOT NULL DEFAULT 0);
CREATE INDEX notices_unreported ON notices (id) WHERE NOT reported;
CREATE INDEX notices_shown ON notices (problem, id) WHERE NOT dismissed;

CREATE TABLE own_keys (
    address TEXT NOT NULL, fingerprint TEXT NOT NULL, key BLOB NOT NULL, current INTEGER NOT NULL,
    PRIMARY KEY (address, fingerprint));
CREATE TABLE keys (
    address TEXT NOT NULL, fingerprint TEXT NOT NULL, key BLOB NOT NULL, state TEXT NOT NULL, confirmed TEXT NOT NULL,
    since INTEGER NOT NULL, asked INTEGER NOT NULL, asks INTEGER NOT NULL, PRIMARY KEY (address, fingerprint));
CREATE TABLE handovers (
    address TEXT NOT NULL, old TEXT NOT NULL, new TEXT NOT NULL, body BLOB NOT NULL,
    old_signature BLOB NOT NULL, new_signature BLOB NOT NULL, PRIMARY KEY (address, old, new));
CREATE TABLE library (
    id TEXT NOT NULL, publisher TEXT NOT NULL, name TEXT NOT NULL, key TEXT NOT NULL, published INTEGER NOT NULL,
    offered INTEGER NOT NULL, signature BLOB NOT NULL, body BLOB NOT NULL, PRIMARY KEY (id, publisher));

-- The truth: steps and parts. Content of up to 64 KB is in contents, and larger content in files beside the database.
CREATE TABLE threads (
    id TEXT PRIMARY KEY, short TEXT NOT NULL, sender TEXT NOT NULL DEFAULT '', opened INTEGER NOT NULL DEFAULT 0,
    purge_at INTEGER NOT NULL DEFAULT 0, purged INTEGER NOT NULL DEFAULT 0, summary TEXT NOT NULL DEFAULT '');
CREATE INDEX threads_short ON threads (short);
CREATE INDEX threads_purge ON threads (purge_at) WHERE purge_at > 0 AND NOT purged;
CREATE TABLE steps (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, thread TEXT NOT NULL, id TEXT NOT NULL, author TEXT NOT NULL,
    key TEXT NOT NULL, held INTEGER NOT NULL, audited INTEGER NOT NULL DEFAULT 0,
    signature BLOB NOT NULL, body BLOB NOT NULL, UNIQUE (thread, id));
CREATE INDEX steps_thread ON steps (thread, seq);
CREATE INDEX steps_author ON steps (author, thread);
CREATE TABLE contents (sum TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE parts (
    thread TEXT NOT NULL, hash TEXT NOT NULL, author TEXT NOT NULL, part TEXT NOT NULL, salt BLOB NOT NULL,
    sum TEXT NOT NULL, size INTEGER NOT NULL, PRIMARY KEY (thread, hash)) WITHOUT ROWID;
CREATE INDEX parts_sum ON parts (sum);
CREATE TABLE pieces (
    thread TEXT NOT NULL, hash TEXT NOT NULL, sender TEXT NOT NULL, start INTEGER NOT NULL,
    sum TEXT NOT NULL, size INTEGER NOT NULL, PRIMARY KEY (thread, hash, sender, start, size)) WITHOUT ROWID;
-- Content that nothing may need any more.
CREATE TABLE released (sum TEXT PRIMARY KEY) WITHOUT ROWID;

-- The to-do list, which can be rebuilt, and the work on started tasks, which cannot.
CREATE TABLE tasks (
    short TEXT PRIMARY KEY, thread TEXT NOT NULL, task TEXT NOT NULL, automatic INTEGER NOT NULL, summary TEXT NOT NULL);
CREATE INDEX tasks_thread ON tasks (thread);
CREATE INDEX tasks_automatic ON tasks (thread, short) WHERE automatic;
CREATE INDEX tasks_negotiating ON tasks (thread) WHERE summary ->> 'negotiates';
CREATE TABLE work (task TEXT PRIMARY KEY, thread TEXT NOT NULL, short TEXT NOT NULL, work TEXT NOT NULL);
CREATE TABLE work_contents (task TEXT NOT NULL, sum TEXT NOT NULL, PRIMARY KEY (sum, task)) WITHOUT ROWID;
CREATE TABLE alarms (thread TEXT NOT NULL, alarm TEXT NOT NULL, due INTEGER NOT NULL, PRIMARY KEY (thread, alarm)) WITHOUT ROWID;
CREATE INDEX alarms_due ON alarms (due);
CREATE TABLE faults (task TEXT PRIMARY KEY, thread TEXT NOT NULL, fault TEXT NOT NULL);

-- The table of threads, which can be rebuilt. A line is stale while its edition is not the one that was digested into
-- words (folded, a line for each passage), passages and stays. Efforts are how long the person's own tasks took.
CREATE TABLE lines (
    n INTEGER PRIMARY KEY, thread TEXT NOT NULL UNIQUE, title TEXT NOT NULL, path TEXT NOT NULL, state TEXT NOT NULL,
    open INTEGER NOT NULL, mine INTEGER NOT NULL, holders TEXT NOT NULL, due INTEGER NOT NULL, started INTEGER NOT NULL,
    updated INTEGER NOT NULL, edition TEXT NOT NULL, digested TEXT NOT NULL DEFAULT '');
CREATE INDEX lines_updated ON lines (updated);
CREATE INDEX lines_open ON lines (updated) WHERE open;
CREATE INDEX lines_path ON lines (path);
CREATE INDEX lines_stale ON lines (n) WHERE edition != digested;
CREATE VIRTUAL TABLE words USING fts5 (text, tokenize = 'ascii', columnsize = 0);
INSERT INTO words (words, rank) VALUES ('secure-delete', 1);
CREATE TABLE passages (n INTEGER PRIMARY KEY, passages TEXT NOT NULL);
CREATE TABLE stays (
    n INTEGER NOT NULL, position INTEGER NOT NULL, path TEXT NOT NULL, activity TEXT NOT NULL, title TEXT NOT NULL,
    holder TEXT NOT NULL, since INTEGER NOT NULL, until INTEGER NOT NULL, PRIMARY KEY (n, position)) WITHOUT ROWID;
CREATE INDEX stays_activity ON stays (path, activity, until);
CREATE TABLE efforts (
    path TEXT NOT NULL, activity TEXT NOT NULL, done INTEGER NOT NULL, began INTEGER NOT NULL,
    PRIMARY KEY (path, activity, done)) WITHOUT ROWID;

-- The outbox. A link is this person's dealings with one peer in one thread; the ledger holds each step and part of it.
CREATE TABLE links (
    thread TEXT NOT NULL, peer TEXT NOT NULL, sender TEXT NOT NULL, urgent INTEGER NOT NULL, since INTEGER NOT NULL,
    resends INTEGER NOT NULL, resend_at INTEGER NOT NULL, encrypted INTEGER NOT NULL, more INTEGER NOT NULL,
    invited INTEGER NOT NULL, bounced INTEGER NOT NULL, trouble TEXT NOT NULL, PRIMARY KEY (thread, peer)) WITHOUT ROWID;
CREATE INDEX links_resend ON links (resend_at) WHERE resend_at > 0;
CREATE INDEX links_peer ON links (peer);
CREATE INDEX links_trouble ON links (thread) WHERE trouble != '';
CREATE TABLE ledger (
    thread TEXT NOT NULL, peer TEXT NOT NULL, item TEXT NOT NULL, part INTEGER NOT NULL, state INTEGER NOT NULL,
    owed INTEGER NOT NULL, have TEXT NOT NULL, PRIMARY KEY (thread, peer, item)) WITHOUT ROWID;
CREATE INDEX ledger_open ON ledger (state, peer, thread) WHERE state < 3;
CREATE TABLE notes (
    sender TEXT NOT NULL, peer TEXT NOT NULL, thread TEXT NOT NULL, kind TEXT NOT NULL, item TEXT NOT NULL,
    since INTEGER NOT NULL, PRIMARY KEY (sender, peer, thread, kind, item)) WITHOUT ROWID;
CREATE TABLE wants (
    thread TEXT NOT NULL, hash TEXT NOT NULL, sender TEXT NOT NULL, sources TEXT NOT NULL,
    due INTEGER NOT NULL, asks INTEGER NOT NULL, PRIMARY KEY (thread, hash)) WITHOUT ROWID;
CREATE INDEX wants_due ON wants (due) WHERE due > 0;
-- A letter has content until the server takes it, and is then kept a while to match bounces and count against limits.
CREATE TABLE letters (
    id TEXT PRIMARY KEY, sender TEXT NOT NULL, peer TEXT NOT NULL, items TEXT NOT NULL, asked INTEGER NOT NULL,
    sum TEXT NOT NULL, size INTEGER NOT NULL, made INTEGER NOT NULL, tries INTEGER NOT NULL,
    retry_at INTEGER NOT NULL, sent INTEGER NOT NULL, plain INTEGER NOT NULL);
CREATE INDEX letters_sent ON letters (sent, sender);

-- The mailbox: how far it has been read, and LWE's own mails that are still to be filed or looked at again.
CREATE TABLE marks (account TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (account, name)) WITHOUT ROWID;
CREATE TABLE taken (package TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE unfiled (account TEXT NOT NULL, place TEXT NOT NULL, thread TEXT NOT NULL, PRIMARY KEY (account, place, thread)) WITHOUT ROWID;
CREATE TABLE doubtful (
    account TEXT NOT NULL, place TEXT NOT NULL, looks INTEGER NOT NULL, due INTEGER NOT NULL,
    PRIMARY KEY (account, place)) WITHOUT ROWID;

-- Guests. A ticket is one guest's part in one task. A reply is a mail that waits to become a step.
CREATE TABLE tickets (token TEXT PRIMARY KEY, thread TEXT NOT NULL, guest TEXT NOT NULL, ticket TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX tickets_thread ON tickets (thread);
CREATE INDEX tickets_guest ON tickets (guest);
CREATE INDEX tickets_open ON tickets (token) WHERE ticket ->> 'closed' IS NULL;
CREATE TABLE replies (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, sum TEXT NOT NULL UNIQUE, size INTEGER NOT NULL, thread TEXT NOT NULL,
    reply TEXT NOT NULL);

-- Facial data, whose data is empty once it is deleted; who has the person's own; files that wait to be locked for a
-- peer; and what has happened at each protected task, thread or file.
CREATE TABLE faces (address TEXT PRIMARY KEY, at INTEGER NOT NULL, data BLOB NOT NULL);
CREATE TABLE face_holders (sender TEXT NOT NULL, peer TEXT NOT NULL, PRIMARY KEY (sender, peer)) WITHOUT ROWID;
CREATE TABLE to_lock (
    thread TEXT NOT NULL, peer TEXT NOT NULL, hash TEXT NOT NULL, sender TEXT NOT NULL, PRIMARY KEY (thread, peer, hash)) WITHOUT ROWID;
CREATE TABLE face_checks (id INTEGER PRIMARY KEY, at INTEGER NOT NULL, subject TEXT NOT NULL, title TEXT NOT NULL, result TEXT NOT NULL);
CREATE INDEX face_checks_subject ON face_checks (subject);

-- The rows of tables that have started threads: hashes of a row's values, of its file's bytes and of that file's place.
CREATE TABLE batch_rows (row TEXT PRIMARY KEY, thread TEXT NOT NULL, content TEXT NOT NULL, place TEXT NOT NULL) WITHOUT ROWID;

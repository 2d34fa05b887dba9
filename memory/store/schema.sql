-- The promises about consent and erasure live here, so that they bind every process that writes.
-- Times are UTC, in ISO 8601.

CREATE TABLE IF NOT EXISTS users (
    user_id     TEXT PRIMARY KEY,
    created_at  UTC_TEXT NOT NULL,
    token_hash  TEXT UNIQUE,
    paused      INTEGER NOT NULL DEFAULT 0,
    forgettings INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE IF NOT EXISTS preference_candidates (
    candidate_id   TEXT PRIMARY KEY,
    user_id        TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
    request_id     TEXT NOT NULL,
    source_turn_id TEXT NOT NULL,
    key            TEXT NOT NULL,
    proposed_value TEXT,
    evidence       TEXT,
    status         TEXT NOT NULL DEFAULT 'pending'
                   CHECK (status IN ('pending', 'accepted', 'rejected', 'expired')),
    expires_at     UTC_TEXT NOT NULL,
    decided_at     UTC_TEXT,
    UNIQUE (request_id, key, proposed_value, evidence)
);
CREATE INDEX IF NOT EXISTS pending_candidates
    ON preference_candidates (user_id) WHERE status = 'pending';

CREATE TABLE IF NOT EXISTS accepted_preferences (
    id           TEXT PRIMARY KEY,
    user_id      TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
    key          TEXT NOT NULL,
    value        TEXT NOT NULL,
    evidence     TEXT NOT NULL,
    candidate_id TEXT NOT NULL UNIQUE REFERENCES preference_candidates ON DELETE CASCADE,
    accepted_at  UTC_TEXT NOT NULL,
    UNIQUE (user_id, key, value)
);

CREATE TABLE IF NOT EXISTS events (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    event          TEXT NOT NULL,
    at             UTC_TEXT NOT NULL,
    user_id        TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
    candidate_id   TEXT,
    request_id     TEXT,
    source_turn_id TEXT,
    key            TEXT,
    reason         TEXT
);
CREATE INDEX IF NOT EXISTS events_by_age ON events (at);

-- One row for each erasure whose words may still lie in the file's bytes. It commits with the
-- erasure, so a crash cannot lose the debt.
CREATE TABLE IF NOT EXISTS owed_scrubs (id INTEGER PRIMARY KEY AUTOINCREMENT);

CREATE TRIGGER IF NOT EXISTS decisions_are_final
BEFORE UPDATE OF status ON preference_candidates WHEN OLD.status != 'pending'
BEGIN
    SELECT RAISE(ABORT, 'a decided candidate is final');
END;

-- INSERT OR REPLACE would get round the trigger above.
CREATE TRIGGER IF NOT EXISTS candidates_are_not_replaced
BEFORE INSERT ON preference_candidates
WHEN NEW.candidate_id IN (SELECT candidate_id FROM preference_candidates)
BEGIN
    SELECT RAISE(ABORT, 'a candidate cannot be replaced');
END;

CREATE TRIGGER IF NOT EXISTS consent_is_timely
BEFORE UPDATE OF status ON preference_candidates
WHEN NEW.status = 'accepted'
    AND julianday(coalesce(NEW.decided_at, 'now')) >= julianday(OLD.expires_at)
BEGIN
    SELECT RAISE(ABORT, 'an overdue candidate cannot be accepted');
END;

CREATE TRIGGER IF NOT EXISTS preferences_need_consent
BEFORE INSERT ON accepted_preferences WHEN NOT EXISTS (
    SELECT 1 FROM preference_candidates
    WHERE candidate_id = NEW.candidate_id AND user_id = NEW.user_id AND status = 'accepted'
)
BEGIN
    SELECT RAISE(ABORT, 'a preference needs an accepted candidate');
END;

CREATE TRIGGER IF NOT EXISTS refusal_erases
AFTER UPDATE OF status ON preference_candidates WHEN NEW.status IN ('rejected', 'expired')
BEGIN
    UPDATE preference_candidates SET proposed_value = NULL, evidence = NULL
    WHERE candidate_id = NEW.candidate_id;
END;

CREATE TRIGGER IF NOT EXISTS forgetting_erases
AFTER DELETE ON accepted_preferences
BEGIN
    UPDATE preference_candidates SET proposed_value = NULL, evidence = NULL
    WHERE candidate_id = OLD.candidate_id;
END;

CREATE TRIGGER IF NOT EXISTS erasure_owes_a_scrub
AFTER UPDATE OF proposed_value ON preference_candidates WHEN NEW.proposed_value IS NULL
BEGIN
    INSERT INTO owed_scrubs VALUES (NULL);
END;

CREATE TRIGGER IF NOT EXISTS removal_owes_a_scrub
AFTER DELETE ON users
BEGIN
    INSERT INTO owed_scrubs VALUES (NULL);
END;

-- One quote can hold two topics. The erased one must not live on in the other's evidence.
CREATE TRIGGER IF NOT EXISTS erasure_reaches_shared_quotes
AFTER UPDATE OF proposed_value ON preference_candidates
WHEN NEW.proposed_value IS NULL AND OLD.proposed_value IS NOT NULL AND OLD.key = 'favorite_topic'
BEGIN
    UPDATE preference_candidates SET evidence = replace(evidence, OLD.proposed_value, '…')
    WHERE request_id = OLD.request_id AND user_id = OLD.user_id
        AND instr(proposed_value, OLD.proposed_value) = 0;
    UPDATE accepted_preferences SET evidence = replace(evidence, OLD.proposed_value, '…')
    WHERE instr(value, OLD.proposed_value) = 0 AND candidate_id IN (
        SELECT candidate_id FROM preference_candidates
        WHERE request_id = OLD.request_id AND user_id = OLD.user_id
    );
END;

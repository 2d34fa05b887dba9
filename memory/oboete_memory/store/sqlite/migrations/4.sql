-- Indexes, so that no step reads more rows for there being more users.

-- The name without case or width. Oboete supplies the function.
ALTER TABLE users ADD COLUMN folded_id TEXT;
UPDATE users SET folded_id = folded_id(user_id);
CREATE INDEX users_by_folded_id ON users (folded_id);

CREATE INDEX candidates_by_expiry
    ON preference_candidates (julianday(expires_at)) WHERE status = 'pending';
CREATE INDEX events_by_user ON events (user_id);

-- A plan's day, as YYYY-MM-DD in its user's own calendar. It is erased with the words, so it too
-- stands behind padding wherever it is stored.

ALTER TABLE preference_candidates ADD COLUMN day DAY_TEXT;
ALTER TABLE accepted_preferences ADD COLUMN day DAY_TEXT;
ALTER TABLE accepted_preferences ADD COLUMN followed_up INTEGER NOT NULL DEFAULT 0;

-- "I have a lesson tomorrow" is another plan each time that it is said.
DROP INDEX one_preference_for_each_value;
CREATE UNIQUE INDEX one_preference_for_each_value
    ON accepted_preferences (user_id, key, zeroblob(1024), value, coalesce(day, ''));

CREATE INDEX plans_by_day ON accepted_preferences (padding, day) WHERE day NOT NULL;

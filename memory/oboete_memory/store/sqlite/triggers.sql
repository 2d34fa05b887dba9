-- The promises about consent and erasure live here, so that they bind every process that writes.

CREATE TRIGGER decisions_are_final
BEFORE UPDATE OF status ON preference_candidates WHEN OLD.status != 'pending'
BEGIN
    SELECT RAISE(ABORT, 'a decided candidate is final');
END;

-- INSERT OR REPLACE would get round the trigger above.
CREATE TRIGGER candidates_are_not_replaced
BEFORE INSERT ON preference_candidates
WHEN NEW.candidate_id IN (SELECT candidate_id FROM preference_candidates)
BEGIN
    SELECT RAISE(ABORT, 'a candidate cannot be replaced');
END;

CREATE TRIGGER consent_is_timely
BEFORE UPDATE OF status ON preference_candidates
WHEN NEW.status = 'accepted'
    AND julianday(coalesce(NEW.decided_at, 'now')) >= julianday(OLD.expires_at)
BEGIN
    SELECT RAISE(ABORT, 'an overdue candidate cannot be accepted');
END;

CREATE TRIGGER preferences_need_consent
BEFORE INSERT ON accepted_preferences WHEN NOT EXISTS (
    SELECT 1 FROM preference_candidates
    WHERE candidate_id = NEW.candidate_id AND user_id = NEW.user_id AND status = 'accepted'
)
BEGIN
    SELECT RAISE(ABORT, 'a preference needs an accepted candidate');
END;

CREATE TRIGGER refusal_erases
AFTER UPDATE OF status ON preference_candidates WHEN NEW.status IN ('rejected', 'expired')
BEGIN
    UPDATE preference_candidates SET proposed_value = NULL, evidence = NULL, day = NULL
    WHERE candidate_id = NEW.candidate_id;
END;

CREATE TRIGGER forgetting_erases
AFTER DELETE ON accepted_preferences
BEGIN
    UPDATE preference_candidates SET proposed_value = NULL, evidence = NULL, day = NULL
    WHERE candidate_id = OLD.candidate_id;
END;

CREATE TRIGGER erasure_owes_a_scrub
AFTER UPDATE OF proposed_value ON preference_candidates WHEN NEW.proposed_value IS NULL
BEGIN
    INSERT INTO owed_scrubs (zeroed) VALUES (0);
END;

CREATE TRIGGER removal_owes_a_scrub
AFTER DELETE ON users
BEGIN
    INSERT INTO owed_scrubs (zeroed) VALUES (0);
END;

-- The promises about consent and erasure live here, so that they bind every program that writes.

CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE integrity_constraint_violation USING MESSAGE = TG_ARGV[0];
END $$;

CREATE OR REPLACE TRIGGER decisions_are_final
BEFORE UPDATE OF status ON preference_candidates FOR EACH ROW WHEN (OLD.status != 'pending')
EXECUTE FUNCTION refuse('a decided candidate is final');

CREATE OR REPLACE TRIGGER consent_is_timely
BEFORE UPDATE OF status ON preference_candidates FOR EACH ROW
WHEN (NEW.status = 'accepted' AND coalesce(NEW.decided_at, clock_timestamp()) >= OLD.expires_at)
EXECUTE FUNCTION refuse('an overdue candidate cannot be accepted');

CREATE OR REPLACE FUNCTION require_consent() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    PERFORM FROM preference_candidates
    WHERE candidate_id = NEW.candidate_id AND user_id = NEW.user_id AND status = 'accepted';
    IF NOT FOUND THEN
        RAISE integrity_constraint_violation
        USING MESSAGE = 'a preference needs an accepted candidate';
    END IF;
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER preferences_need_consent
BEFORE INSERT OR UPDATE OF candidate_id, user_id ON accepted_preferences FOR EACH ROW
EXECUTE FUNCTION require_consent();

CREATE OR REPLACE FUNCTION erase_candidate() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    UPDATE preference_candidates SET proposed_value = NULL, evidence = NULL, day = NULL
    WHERE candidate_id = OLD.candidate_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER forgetting_erases
AFTER DELETE ON accepted_preferences FOR EACH ROW EXECUTE FUNCTION erase_candidate();

-- TRUNCATE would get round the trigger above.
CREATE OR REPLACE TRIGGER preferences_are_not_truncated
BEFORE TRUNCATE ON accepted_preferences
EXECUTE FUNCTION refuse('delete preferences, so that their candidates are erased too');

-- Before the row is written, or its words would be stored once more.
CREATE OR REPLACE FUNCTION leave_out_words() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.proposed_value = NULL;
    NEW.evidence = NULL;
    NEW.day = NULL;
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER refusal_erases
BEFORE UPDATE ON preference_candidates FOR EACH ROW WHEN (NEW.status IN ('rejected', 'expired'))
EXECUTE FUNCTION leave_out_words();

-- Says who wrote, for which user, and any event's id. notifications.py reads it.
CREATE OR REPLACE FUNCTION announce() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    event_id bigint;
BEGIN
    IF TG_TABLE_NAME = 'events' THEN
        event_id = NEW.id;
    END IF;
    PERFORM pg_notify(('oboete_' || TG_TABLE_SCHEMA)::name, format(
        '%s:%s:%s',
        current_setting('oboete.writer', true),
        encode(digest_of(coalesce(OLD.user_id, NEW.user_id)), 'hex'),
        event_id
    ));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER changes_are_announced
AFTER INSERT OR UPDATE OR DELETE ON users FOR EACH ROW EXECUTE FUNCTION announce();
CREATE OR REPLACE TRIGGER changes_are_announced
AFTER UPDATE OR DELETE ON sessions FOR EACH ROW EXECUTE FUNCTION announce();
CREATE OR REPLACE TRIGGER changes_are_announced
AFTER INSERT OR UPDATE OR DELETE ON preference_candidates FOR EACH ROW EXECUTE FUNCTION announce();
CREATE OR REPLACE TRIGGER changes_are_announced
AFTER INSERT OR UPDATE OR DELETE ON accepted_preferences FOR EACH ROW EXECUTE FUNCTION announce();
CREATE OR REPLACE TRIGGER changes_are_announced
AFTER INSERT ON events FOR EACH ROW EXECUTE FUNCTION announce();

-- pg_dump's output for a table that v0.3.0 wrote, without its settings or schema, and with leases that have ended. Never edit it.
CREATE TABLE surefoot_characters (
    player text NOT NULL COLLATE pg_catalog."C",
    version bigint NOT NULL,
    save bytea NOT NULL,
    state text NOT NULL,
    holder text NOT NULL,
    lease_ends timestamp with time zone NOT NULL,
    CONSTRAINT surefoot_characters_version_check CHECK ((version > 0))
)
WITH (fillfactor='50');
COMMENT ON TABLE surefoot_characters IS 'Surefoot characters, format 1';
INSERT INTO surefoot_characters VALUES ('Zoë', 1, '\x726f677565', 'free', 'b:1 y', '2026-01-02 19:39:14.75881+00');
INSERT INTO surefoot_characters VALUES ('Ada L.', 3, '\x6b6e6967687400ff', 'held', 'a:1 x', '2026-01-02 19:39:15.765739+00');
ALTER TABLE ONLY surefoot_characters
    ADD CONSTRAINT surefoot_characters_pkey PRIMARY KEY (player);

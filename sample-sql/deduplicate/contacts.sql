-- The latest valid row of each contact. Email and name break ties, so every run picks the same row.
SELECT contact_id::BIGINT AS contact_id, name, email, updated::DATE AS updated
FROM contacts_checked
WHERE problem IS NULL
QUALIFY row_number() OVER (PARTITION BY contact_id::BIGINT ORDER BY updated DESC, email, name) = 1;

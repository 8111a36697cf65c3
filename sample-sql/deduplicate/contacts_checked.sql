-- Every row as text, so that a bad value is reported rather than guessed at.
WITH export AS (
  SELECT nullif(trim(COLUMNS(*)), '')
  FROM read_csv('data/contacts.csv', header = true, all_varchar = true,
                types = {contact_id: 'VARCHAR', updated: 'VARCHAR'})
)
SELECT contact_id AS contact_id, name AS name, lower(email) AS email, updated AS updated,
       CASE
         WHEN (contact_id SIMILAR TO '\d{1,18}') IS NOT TRUE THEN 'contact_id is not a whole number'
         WHEN (email SIMILAR TO '[^@\s]+@[^@\s]+\.[^@\s]+') IS NOT TRUE THEN 'email is not an address'
         WHEN try_cast(updated AS DATE) IS NULL OR updated NOT SIMILAR TO '\d{4}-\d\d-\d\d'
           THEN 'updated is not a date like 2024-01-31'
       END AS problem
FROM export
WHERE concat(*COLUMNS(*)) <> '';  -- spreadsheets leave empty rows

FROM contacts_checked WHERE problem IS NOT NULL;

SELECT range AS id FROM range(3)

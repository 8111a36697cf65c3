SELECT range AS n FROM range(3);

"""What every game must do, checked by playing it. Each check takes a Trial and may raise a Flaw."""

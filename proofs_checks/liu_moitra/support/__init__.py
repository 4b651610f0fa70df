"""The instances and arguments that several records share. No record lives here."""

"""The densities that several records share. No record lives here."""

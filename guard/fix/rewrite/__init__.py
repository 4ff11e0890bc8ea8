"""Write a Reason in the form that works in the site's ecosystem."""

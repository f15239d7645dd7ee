"""What the chapters share: input checks, errors, toy data and the certificate."""

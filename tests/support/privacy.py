"""Who can read a file, found without the product's help."""

import os
import sys


def is_owners_alone(path):
    if sys.platform != "win32":
        return os.stat(path).st_mode & 0o777 == 0o600
    import win32api
    import win32security as security

    found = security.GetFileSecurity(os.fspath(path), security.DACL_SECURITY_INFORMATION)
    entries = found.GetSecurityDescriptorDacl()
    readers = (entries.GetAce(index)[-1] for index in range(entries.GetAceCount()))
    names = {security.LookupAccountSid(None, each)[0] for each in readers}
    return names - {"SYSTEM"} == {win32api.GetUserName()}  # Wine adds SYSTEM to every file.

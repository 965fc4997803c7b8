#include "core/runner/scratch.h"

#include "containers/undo.h"

#include <sys/stat.h>
#include <sys/xattr.h>

#define WORK "work"

/* An image's user may change as it runs, so it gets an open folder inside a shut one. */
char *fl_scratch_make_work_folder(const char *parent, const char *name,
                                  const struct fl_planned_arm *arm, GError **error)
{
    g_autofree char *shut = fl_lab_make_folder(parent, name, arm->user, error);

    if (!shut || !arm->interior.image)
        return g_steal_pointer(&shut);
    g_autofree char *open = fl_lab_make_folder(shut, "open", NULL, error);
    return open && (chmod(open, 0777) == 0 || fl_fail_errno(error, "cannot open up %s", open))
               ? g_steal_pointer(&open)
               : NULL;
}

/* The trial before may have had another user, or changed the folder's mode or attributes. */
static bool is_as_new(const char *work, const struct fl_planned_arm *arm)
{
    struct stat status;

    return !arm->interior.image && lstat(work, &status) == 0 &&
           status.st_mode == (S_IFDIR | 0700) && status.st_uid == arm->user->uid &&
           status.st_gid == arm->user->gid && llistxattr(work, NULL, 0) == 0;
}

bool fl_scratch_make(struct fl_scratch *scratch, fl_lab *lab, const struct fl_planned_arm *arm,
                     GError **error)
{
    g_autofree char *name = fl_lab_next_name(lab, "site");

    scratch->folder = lab->spare_folder ? g_steal_pointer(&lab->spare_folder)
                                        : fl_lab_make_folder(lab->scratch, name, NULL, error);
    if (!scratch->folder)
        return false;
    g_autofree char *work = g_build_filename(scratch->folder, WORK, NULL);
    if (is_as_new(work, arm))
        scratch->work = g_steal_pointer(&work);
    else if (fl_undo_path(work, error))
        scratch->work = fl_scratch_make_work_folder(scratch->folder, WORK, arm, error);
    return scratch->work != NULL;
}

static fl_spare_tmp *make_spare_tmp(fl_lab *lab)
{
    g_autofree char *name = fl_lab_next_name(lab, "view");
    g_autofree char *folder = fl_lab_make_folder(lab->scratch, name, NULL, NULL);
    fl_spare_tmp *spare = folder && chmod(folder, 0700) == 0 ? fl_spare_tmp_new(folder) : NULL;

    lab->lacks_spare_tmp = !spare;
    return spare;
}

const fl_spare_tmp *fl_scratch_borrow_tmp(struct fl_scratch *scratch, fl_lab *lab)
{
    if (scratch->tmp || lab->lacks_spare_tmp)
        return NULL;
    scratch->tmp = lab->spare_tmp ? g_steal_pointer(&lab->spare_tmp) : make_spare_tmp(lab);
    return scratch->tmp;
}

static bool return_tmp(struct fl_scratch *scratch, fl_lab *lab, GError **error)
{
    if (fl_spare_tmp_is_untouched(scratch->tmp)) {
        lab->spare_tmp = g_steal_pointer(&scratch->tmp);
        return true;
    }
    g_autofree char *folder = g_strdup(scratch->tmp->scratch);
    g_clear_pointer(&scratch->tmp, fl_spare_tmp_free);
    return fl_undo_path(folder, error);
}

/* The work folder is only emptied: freeing a folder's block can take a trip to the disk. */
bool fl_scratch_empty(struct fl_scratch *scratch, fl_lab *lab, GError **error)
{
    if (!scratch->folder)
        return true;
    if ((scratch->tmp && !return_tmp(scratch, lab, error)) ||
        !fl_undo_contents(scratch->folder, WORK, error))
        return false;
    lab->spare_folder = g_strdup(scratch->folder);
    return true;
}

void fl_scratch_clear(struct fl_scratch *scratch)
{
    fl_spare_tmp_free(scratch->tmp);
    g_free(scratch->folder);
    g_free(scratch->work);
}

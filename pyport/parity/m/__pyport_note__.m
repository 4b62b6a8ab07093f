function [notes, cut] = __pyport_note__ (site, varargin)
  % Keep {SITE, values...}. Past the limits, keep only each site's last, and count how many were
  % kept before that in CUT. Site 0 hands them over, and takes the limits for the next run.
  mlock ();
  persistent kept = {};
  persistent count = 0;
  persistent total = 0;
  persistent last = {};
  persistent times = [];
  persistent limits = [0 0];
  persistent bytes = 0;
  if (site == 0)
    [~, order] = sort (times);
    notes = [kept(1:count), last(order(times(order) > 0))];
    cut = count(total > count);
    kept = last = {};
    times = [];
    count = total = bytes = 0;
    limits = [varargin{:}];
    return;
  end
  total += 1;
  if (count < limits(1) && bytes < limits(2))
    count += 1;
    bytes += sizeof (varargin);
    if (count > numel (kept))
      kept{2 * count} = [];
    end
    kept{count} = [{site}, varargin];
  else
    last{site} = [{site}, varargin];
    times(site) = total;
  end
end

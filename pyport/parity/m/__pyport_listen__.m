function heard = __pyport_listen__ (name, count, varargin)
  % Call NAME for COUNT outputs, and return each use that it made of a handle among its arguments:
  % a cell of {position, arguments, outputs}.
  note ();
  for k = 1:numel (varargin)
    if (is_function_handle (varargin{k}))
      handle = varargin{k};
      varargin{k} = @(varargin) relay (k, handle, varargin);
    end
  end
  out = {};
  try
    [out{1:count}] = feval (name, varargin{:});
  end
  heard = note ();
end

function varargout = relay (position, handle, args)
  before = rand ("twister");
  count = max (nargout, 1);
  [varargout{1:count}] = handle(args{:});
  if (all (before == rand ("twister")))
    note ({position, args, varargout});
  end
end

function heard = note (use)
  persistent uses = {};
  if (nargin == 0)
    heard = uses;
    uses = {};
  elseif (numel (uses) < 2000)
    uses{end + 1} = use;
  end
end
